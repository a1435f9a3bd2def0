apiVersion: glitnir/v1
kind: Evidence
metadata: {name: estimate}
spec:
  observedAt: 2026-01-01
  cost: {monthly: 512.40, previous: 498.10}
