# yaml-language-server: $schema=../../docs/catalog.schema.json
apiVersion: glitnir/v1
kind: ReviewProfile
metadata: {name: default}
spec:
  mode: {production: enforce}
  volatile: [tags.commit]
  routineTypes: [aws_ecs_task_definition]
  approvals:
    - {role: owner, quorum: 1}
    - {role: architecture-board, quorum: 1, when: impact.irreversible}
---
apiVersion: glitnir/v1
kind: ArchitectureConstraint
metadata: {name: production-multi-az}
spec:
  severity: high
  types: [aws_db_instance]
  require: environment != "production" || after.multi_az
  message:
    en: Run production databases in more than one zone.
    ko: 운영 데이터베이스는 둘 이상의 가용 영역에서 실행하세요.
---
apiVersion: glitnir/v1
kind: ArchitectureConstraint
metadata: {name: service-tag}
spec:
  severity: low
  types: [aws_instance, aws_db_instance, aws_s3_bucket, aws_sqs_queue, aws_cloudwatch_log_group]
  require: has(after.tags) && has(after.tags.service)
  message:
    en: Tag each resource with its service.
    ko: 리소스마다 서비스 태그를 붙이세요.
