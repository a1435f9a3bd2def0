# Where a rule reads `pod`, an example is the spec of the pod.
kubernetes-not-privileged:
  pass:
    - {containers: [{name: a, image: "a:1"}]}
    - {containers: [{name: a, image: "a:1"}], initContainers: [{name: b, image: "b:1", securityContext: {privileged: false}}]}
  fail:
    - {containers: [{name: a, image: "a:1"}], initContainers: [{name: b, image: "b:1", securityContext: {privileged: true}}]}
kubernetes-no-host-namespaces:
  pass:
    - {containers: [{name: a, image: "a:1"}]}
  fail:
    - {hostNetwork: true}
    - {hostPID: true}
    - {hostIPC: true}
kubernetes-no-host-path:
  pass:
    - {volumes: [{name: a, emptyDir: {}}]}
  fail:
    - {volumes: [{name: a, hostPath: {path: /}}]}
kubernetes-no-dangerous-capabilities:
  pass:
    - {containers: [{name: a, image: "a:1"}], initContainers: [{name: b, image: "b:1", securityContext: {capabilities: {add: [NET_BIND_SERVICE]}}}]}
  fail:
    - {containers: [{name: a, image: "a:1"}], initContainers: [{name: b, image: "b:1", securityContext: {capabilities: {add: [CAP_SYS_ADMIN]}}}]}
kubernetes-not-root:
  pass:
    - {containers: [{name: a, image: "a:1"}]}
    - {containers: [{name: a, image: "a:1"}], initContainers: [{name: b, image: "b:1", securityContext: {runAsUser: 1000}}]}
  fail:
    - {containers: [{name: a, image: "a:1"}], initContainers: [{name: b, image: "b:1", securityContext: {runAsUser: 0}}]}
    - {securityContext: {runAsUser: 0}, containers: [{name: a, image: "a:1"}]}
kubernetes-image-pinned:
  pass:
    - {containers: [{name: a, image: "a:1"}]}
    - {containers: [{image: "a@sha256:0a"}]}
  fail:
    - {containers: [{image: "a:latest"}]}
    - {containers: [{image: "host:5000/a"}]}
kubernetes-role-no-full-access:
  pass:
    - {rules: [{verbs: [get], resources: ["*"]}]}
  fail:
    - {rules: [{verbs: ["*"], resources: ["*"]}]}
kubernetes-no-cluster-admin:
  pass:
    - {roleRef: {name: view}}
  fail:
    - {roleRef: {name: cluster-admin}}
kubernetes-no-anonymous-access:
  pass:
    - {subjects: [{name: deployer}]}
  fail:
    - {subjects: [{name: "system:anonymous"}]}
kubernetes-volume-retained:
  pass:
    - {spec: {persistentVolumeReclaimPolicy: Retain}}
  fail:
    - {spec: {persistentVolumeReclaimPolicy: Delete}}
