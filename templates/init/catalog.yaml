# yaml-language-server: $$schema=catalog.schema.json
# What is allowed. `glitnir rules` lists the starter rules, which apply beside these.
apiVersion: glitnir/v1
kind: ReviewProfile
metadata: {name: default}
spec:
  mode: observe
  # starterRules: {except: [aws-logs-expire]}
  # volatile: [tags.commit]   # attributes that differ in every plan
---
apiVersion: glitnir/v1
kind: ArchitectureConstraint
metadata: {name: service-tag}
spec:
  severity: low                 # advice; medium needs a person, and high or critical blocks
  types: [aws_instance, aws_db_instance, aws_s3_bucket]
  require: has(after.tags) && has(after.tags.service)
  message: Tag each resource with its service.
