# yaml-language-server: $schema=../../docs/catalog.schema.json
apiVersion: glitnir/v1
kind: EvidenceSource
metadata: {name: pipeline}
spec:
  senders: [demo]
  kinds: [scan, cost, drill, measurement, document]
---
apiVersion: glitnir/v1
kind: CostObjective
metadata: {name: orders-budget}
spec: {subject: orders, monthly: 600}
---
apiVersion: glitnir/v1
kind: RecoveryObjective
metadata: {name: orders-db-recovery}
spec: {subject: resource:orders-db, rto: 1h, rpo: 5m}
---
apiVersion: glitnir/v1
kind: ChangeWindow
metadata: {name: warehouse-night}
spec:
  type: open
  subjects: [shipping]
  days: [mon, tue, wed, thu]
  from: "22:00"
  to: "04:00"
  timeZone: Asia/Seoul
---
apiVersion: glitnir/v1
kind: ActionType
metadata: {name: database-apply}
spec:
  subjects: [orders]
  rollback: {runbook: Restore the final snapshot., takes: 40m}
  blastRadius: {destroyed: 1}
