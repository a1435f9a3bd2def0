# A small online shop, in Backstage's format.
apiVersion: backstage.io/v1alpha1
kind: System
metadata: {name: shop}
spec:
  owner: commerce
---
apiVersion: backstage.io/v1alpha1
kind: Component
metadata: {name: storefront}
spec:
  type: website
  lifecycle: production
  owner: discovery
  system: shop
  dependsOn: [component:search, component:cart, component:checkout, component:recommendations]
---
apiVersion: backstage.io/v1alpha1
kind: Component
metadata: {name: search}
spec:
  type: service
  lifecycle: production
  owner: discovery
  system: shop
  dependsOn: [component:products]
---
apiVersion: backstage.io/v1alpha1
kind: Component
metadata: {name: recommendations}
spec:
  type: service
  lifecycle: production
  owner: discovery
  system: shop
  dependsOn: [component:products]
---
apiVersion: backstage.io/v1alpha1
kind: Component
metadata: {name: products}
spec:
  type: service
  lifecycle: production
  owner: discovery
  system: shop
  dependsOn: [component:inventory]
---
apiVersion: backstage.io/v1alpha1
kind: Component
metadata: {name: cart}
spec:
  type: service
  lifecycle: production
  owner: commerce
  system: shop
  dependsOn: [component:products, component:identity]
---
apiVersion: backstage.io/v1alpha1
kind: Component
metadata: {name: checkout}
spec:
  type: service
  lifecycle: production
  owner: commerce
  system: shop
  dependsOn: [component:cart, component:payments]
  consumesApis: [orders]
---
apiVersion: backstage.io/v1alpha1
kind: Component
metadata: {name: orders}
spec:
  type: service
  lifecycle: production
  owner: commerce
  system: shop
  dependsOn: [resource:orders-db, component:notifications]
  providesApis: [orders]
---
apiVersion: backstage.io/v1alpha1
kind: Component
metadata: {name: payments}
spec:
  type: service
  lifecycle: production
  owner: commerce
  system: shop
  dependsOn: [component:identity]
---
apiVersion: backstage.io/v1alpha1
kind: Component
metadata: {name: inventory}
spec:
  type: service
  lifecycle: production
  owner: fulfilment
  system: shop
---
apiVersion: backstage.io/v1alpha1
kind: Component
metadata: {name: shipping}
spec:
  type: service
  lifecycle: production
  owner: fulfilment
  system: shop
  dependsOn: [component:inventory]
  consumesApis: [orders]
---
apiVersion: backstage.io/v1alpha1
kind: Component
metadata: {name: identity}
spec:
  type: service
  lifecycle: production
  owner: platform
  system: shop
---
apiVersion: backstage.io/v1alpha1
kind: Component
metadata: {name: notifications}
spec:
  type: service
  lifecycle: production
  owner: platform
  system: shop
---
apiVersion: backstage.io/v1alpha1
kind: Component
metadata: {name: reporting}
spec:
  type: service
  lifecycle: production
  owner: platform
  system: shop
  dependsOn: [resource:orders-db]
---
apiVersion: backstage.io/v1alpha1
kind: API
metadata: {name: orders}
spec:
  type: openapi
  lifecycle: production
  owner: commerce
  definition: Places and tracks orders.
---
apiVersion: backstage.io/v1alpha1
kind: Resource
metadata:
  name: orders-db
  annotations: {glitnir/addresses: aws_db_instance.orders}
spec:
  type: database
  owner: commerce
---
apiVersion: backstage.io/v1alpha1
kind: Group
metadata: {name: commerce}
spec:
  type: team
  children: []
---
apiVersion: backstage.io/v1alpha1
kind: Group
metadata: {name: discovery}
spec:
  type: team
  children: []
---
apiVersion: backstage.io/v1alpha1
kind: Group
metadata: {name: fulfilment}
spec:
  type: team
  children: []
---
apiVersion: backstage.io/v1alpha1
kind: Group
metadata: {name: platform}
spec:
  type: team
  children: []
