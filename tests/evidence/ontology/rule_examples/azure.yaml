azure-admin-ports-closed-rule:
  pass:
    - {access: Allow, direction: Inbound, protocol: Tcp, source_address_prefix: "*", destination_port_range: "443"}
    - {access: Allow, direction: Inbound, protocol: Tcp, source_address_prefixes: [10.0.0.0/8], source_address_prefix: "", destination_port_range: "22"}
  fail:
    - {access: Allow, direction: Inbound, protocol: Tcp, source_address_prefix: Internet, destination_port_ranges: ["80", "20-25"], destination_port_range: ""}
    - {access: Allow, direction: Inbound, protocol: Tcp, source_address_prefix: "*", destination_port_range: "*"}
azure-admin-ports-closed:
  pass:
    - {security_rule: [{access: Allow, direction: Inbound, protocol: Tcp, source_address_prefix: "*", destination_port_range: "443"}]}
    - {security_rule: [{access: Allow, direction: Inbound, protocol: Tcp, source_address_prefixes: [10.0.0.0/8], source_address_prefix: "", destination_port_range: "22"}]}
  fail:
    - {security_rule: [{access: Allow, direction: Inbound, protocol: Tcp, source_address_prefix: Internet, destination_port_ranges: ["80", "20-25"], destination_port_range: ""}]}
    - {security_rule: [{access: Allow, direction: Inbound, protocol: Tcp, source_address_prefix: "*", destination_port_range: "*"}]}
azure-container-private:
  pass:
    - {container_access_type: private}
  fail:
    - {container_access_type: blob}
azure-database-firewall-narrow:
  pass:
    - {start_ip_address: 10.0.0.1, end_ip_address: 10.0.0.9}
  fail:
    - {start_ip_address: 0.0.0.0, end_ip_address: 255.255.255.255}
azure-storage-https:
  pass:
    - {https_traffic_only_enabled: true}
    - {}
  fail:
    - {https_traffic_only_enabled: false}
    - {enable_https_traffic_only: false}
azure-storage-tls:
  pass:
    - {min_tls_version: TLS1_2}
  fail:
    - {min_tls_version: TLS1_0}
azure-database-encrypted:
  pass:
    - {transparent_data_encryption_enabled: true}
    - {}
  fail:
    - {transparent_data_encryption_enabled: false}
azure-cache-tls-only:
  pass:
    - {non_ssl_port_enabled: false}
    - {}
  fail:
    - {non_ssl_port_enabled: true}
    - {enable_non_ssl_port: true}
azure-web-app-https:
  pass:
    - {https_only: true}
  fail:
    - {https_only: false}
    - {}
azure-database-backups:
  pass:
    - {backup_retention_days: 7}
  fail:
    - {backup_retention_days: 1}
azure-vault-purge-protection:
  pass:
    - {purge_protection_enabled: true}
  fail:
    - {purge_protection_enabled: false}
    - {}
azure-role-no-full-access:
  pass:
    - {permissions: [{actions: [Microsoft.Storage/*/read]}]}
  fail:
    - {permissions: [{actions: ["*"]}]}
