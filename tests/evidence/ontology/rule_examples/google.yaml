google-admin-ports-closed:
  pass:
    - {source_ranges: [0.0.0.0/0], allow: [{protocol: tcp, ports: ["443"]}, {protocol: icmp}]}
    - {source_ranges: [10.0.0.0/8], allow: [{protocol: all}]}
  fail:
    - {source_ranges: [0.0.0.0/0], allow: [{protocol: tcp, ports: ["20-25"]}]}
    - {source_ranges: ["::/0"], allow: [{protocol: tcp, ports: []}]}
google-database-private:
  pass:
    - {settings: [{ip_configuration: [{authorized_networks: [{value: 10.0.0.0/8}]}]}]}
  fail:
    - {settings: [{ip_configuration: [{authorized_networks: [{value: 0.0.0.0/0}]}]}]}
google-database-backups:
  pass:
    - {settings: [{backup_configuration: [{enabled: true}]}]}
    - {settings: [{}], master_instance_name: main}
  fail:
    - {settings: [{backup_configuration: [{enabled: false}]}]}
google-database-tls:
  pass:
    - {settings: [{ip_configuration: [{ssl_mode: ENCRYPTED_ONLY}]}]}
  fail:
    - {settings: [{ip_configuration: [{ssl_mode: ALLOW_UNENCRYPTED_AND_ENCRYPTED}]}]}
google-data-not-public:
  pass:
    - {member: "group:team@example.com"}
  fail:
    - {member: allUsers}
google-data-not-public-binding:
  pass:
    - {members: ["group:team@example.com"]}
  fail:
    - {members: [allAuthenticatedUsers]}
google-no-basic-roles:
  pass:
    - {role: roles/storage.objectViewer}
  fail:
    - {role: roles/editor}
google-cluster-no-legacy-abac:
  pass:
    - {enable_legacy_abac: false}
    - {}
  fail:
    - {enable_legacy_abac: true}
google-bucket-not-emptied:
  pass:
    - {force_destroy: false}
    - {}
  fail:
    - {force_destroy: true}
google-dataset-not-emptied:
  pass:
    - {delete_contents_on_destroy: false}
    - {}
  fail:
    - {delete_contents_on_destroy: true}
