apiVersion: glitnir/v1
kind: ArchitectureConstraint
metadata: {name: kubernetes-not-privileged}
spec:
  severity: critical
  types: [Pod, Deployment, StatefulSet, DaemonSet, ReplicaSet, ReplicationController, Job, CronJob]
  require: >-
    pod.containers.all(c,
      !has(c.securityContext) || !has(c.securityContext.privileged) || !c.securityContext.privileged)
  message: Do not run privileged containers.
---
apiVersion: glitnir/v1
kind: ArchitectureConstraint
metadata: {name: kubernetes-no-host-namespaces}
spec:
  severity: high
  types: [Pod, Deployment, StatefulSet, DaemonSet, ReplicaSet, ReplicationController, Job, CronJob]
  require: >-
    !(has(pod.hostNetwork) && pod.hostNetwork || has(pod.hostPID) && pod.hostPID
      || has(pod.hostIPC) && pod.hostIPC)
  message: Do not share the host's network, process or IPC namespace.
---
apiVersion: glitnir/v1
kind: ArchitectureConstraint
metadata: {name: kubernetes-no-host-path}
spec:
  severity: high
  types: [Pod, Deployment, StatefulSet, DaemonSet, ReplicaSet, ReplicationController, Job, CronJob]
  require: >-
    !has(pod.volumes) || pod.volumes.all(v, !has(v.hostPath))
  message: Do not mount the host's files.
---
apiVersion: glitnir/v1
kind: ArchitectureConstraint
metadata: {name: kubernetes-no-dangerous-capabilities}
spec:
  severity: high
  types: [Pod, Deployment, StatefulSet, DaemonSet, ReplicaSet, ReplicationController, Job, CronJob]
  require: >-
    pod.containers.all(c,
      !has(c.securityContext) || !has(c.securityContext.capabilities)
      || !has(c.securityContext.capabilities.add)
      || !c.securityContext.capabilities.add.exists(name, name.upperAscii().replace("CAP_", "")
        in ["ALL", "SYS_ADMIN", "SYS_MODULE", "SYS_PTRACE", "SYS_RAWIO", "NET_ADMIN", "BPF"]))
  message: Do not add capabilities that give control of the host.
---
apiVersion: glitnir/v1
kind: ArchitectureConstraint
metadata: {name: kubernetes-not-root}
spec:
  severity: medium
  types: [Pod, Deployment, StatefulSet, DaemonSet, ReplicaSet, ReplicationController, Job, CronJob]
  require: >-
    pod.containers.all(c, has(c.securityContext) && has(c.securityContext.runAsUser)
      ? c.securityContext.runAsUser != 0
      : !has(pod.securityContext) || !has(pod.securityContext.runAsUser)
        || pod.securityContext.runAsUser != 0)
  message: Do not ask to run as root.
---
apiVersion: glitnir/v1
kind: ArchitectureConstraint
metadata: {name: kubernetes-image-pinned}
spec:
  severity: low
  types: [Pod, Deployment, StatefulSet, DaemonSet, ReplicaSet, ReplicationController, Job, CronJob]
  require: >-
    pod.containers.all(c,
      !has(c.image) || c.image.matches(":[^/]+$") && !c.image.endsWith(":latest"))
  message: Pin each image to a version or a digest.
---
apiVersion: glitnir/v1
kind: ArchitectureConstraint
metadata: {name: kubernetes-role-no-full-access}
spec:
  severity: high
  types: [Role, ClusterRole]
  require: >-
    !has(after.rules) || after.rules.all(r,
      !(has(r.verbs) && "*" in r.verbs && has(r.resources) && "*" in r.resources))
  message: Do not allow every verb on every resource.
---
apiVersion: glitnir/v1
kind: ArchitectureConstraint
metadata: {name: kubernetes-no-cluster-admin}
spec:
  severity: high
  types: [ClusterRoleBinding]
  require: after.roleRef.name != "cluster-admin"
  message: Do not bind cluster-admin.
---
apiVersion: glitnir/v1
kind: ArchitectureConstraint
metadata: {name: kubernetes-no-anonymous-access}
spec:
  severity: critical
  types: [RoleBinding, ClusterRoleBinding]
  require: >-
    !has(after.subjects)
    || after.subjects.all(s, !(s.name in ["system:anonymous", "system:unauthenticated"]))
  message: Do not grant a role to anonymous callers.
---
apiVersion: glitnir/v1
kind: ArchitectureConstraint
metadata: {name: kubernetes-volume-retained}
spec:
  severity: high
  types: [PersistentVolume]
  actions: [delete]
  require: >-
    !has(before.spec.persistentVolumeReclaimPolicy)
    || before.spec.persistentVolumeReclaimPolicy == "Retain"
  message: Set a volume's reclaim policy to Retain before deleting it.
