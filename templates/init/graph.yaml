# What exists, in Backstage's format. A review names one of these entities as its target, and
# everything that depends on the target counts as affected.
apiVersion: backstage.io/v1alpha1
kind: Component
metadata:
  name: "$name"
spec:
  type: service
  lifecycle: production
  owner: "$owner"
  # dependsOn: [resource:orders-db, component:payments]
---
apiVersion: backstage.io/v1alpha1
kind: Group
metadata:
  name: "$owner"
spec:
  type: team
  children: []
