aws-admin-ports-closed:
  pass:
    - {ingress: []}
    - {ingress: [{protocol: tcp, from_port: 443, to_port: 443, cidr_blocks: [0.0.0.0/0]}]}
    - {ingress: [{protocol: tcp, from_port: 22, to_port: 22, cidr_blocks: [10.0.0.0/8]}]}
    - {ingress: [{protocol: udp, from_port: 0, to_port: 65535, cidr_blocks: [0.0.0.0/0]}]}
  fail:
    - {ingress: [{protocol: tcp, from_port: 20, to_port: 25, cidr_blocks: [0.0.0.0/0]}]}
    - {ingress: [{protocol: "-1", from_port: 0, to_port: 0, ipv6_cidr_blocks: ["::/0"]}]}
aws-admin-ports-closed-rule:
  pass:
    - {type: egress, protocol: "-1", from_port: 0, to_port: 0, cidr_blocks: [0.0.0.0/0]}
    - {type: ingress, protocol: tcp, from_port: 22, to_port: 22, source_security_group_id: sg-1}
  fail:
    - {type: ingress, protocol: TCP, from_port: 3389, to_port: 3389, cidr_blocks: [0.0.0.0/0]}
aws-admin-ports-closed-vpc-rule:
  pass:
    - {ip_protocol: tcp, from_port: 443, to_port: 443, cidr_ipv4: 0.0.0.0/0}
    - {ip_protocol: "-1", referenced_security_group_id: sg-1}
  fail:
    - {ip_protocol: tcp, from_port: 22, to_port: 22, cidr_ipv4: 0.0.0.0/0}
    - {ip_protocol: "-1", cidr_ipv6: "::/0"}
aws-database-private:
  pass: [{publicly_accessible: false}, {publicly_accessible: null}]
  fail: [{publicly_accessible: true}]
aws-database-encrypted:
  pass: [{storage_encrypted: true}, {replicate_source_db: main}]
  fail: [{storage_encrypted: false}, {replicate_source_db: ""}]
aws-database-backups:
  pass: [{backup_retention_period: 7}, {backup_retention_period: 0, replicate_source_db: main}]
  fail: [{backup_retention_period: 6}, {}]
aws-database-final-snapshot:
  pass: [{skip_final_snapshot: false}, {skip_final_snapshot: true, replicate_source_db: main}]
  fail: [{skip_final_snapshot: true}]
aws-volume-encrypted:
  pass: [{encrypted: true}]
  fail: [{encrypted: false}, {}]
aws-bucket-private:
  pass: [{acl: private}, {}]
  fail:
    - {acl: public-read}
    - {access_control_policy: [{grant: [{grantee: [{uri: "http://acs.amazonaws.com/groups/global/AllUsers"}]}]}]}
aws-bucket-public-access-blocked:
  pass:
    - {block_public_acls: true, block_public_policy: true, ignore_public_acls: true, restrict_public_buckets: true}
  fail:
    - {block_public_acls: true, block_public_policy: false, ignore_public_acls: true, restrict_public_buckets: true}
aws-instance-imdsv2:
  pass: [{metadata_options: [{http_tokens: required}]}, {metadata_options: [{http_endpoint: disabled}]}]
  fail: [{metadata_options: [{http_tokens: optional}]}, {metadata_options: []}]
aws-logs-expire:
  pass: [{retention_in_days: 30}]
  fail: [{retention_in_days: 0}]
aws-bucket-private-inline:
  pass:
    - {acl: private}
    - {}
  fail:
    - {acl: public-read}
aws-iam-no-full-access:
  pass:
    - {policy: '{"Statement": [{"Effect": "Allow", "Action": ["s3:GetObject"], "Resource": "*"}]}'}
    - {policy: '{"Statement": {"Effect": "Deny", "Action": "*"}}'}
  fail:
    - {policy: '{"Statement": {"Effect": "Allow", "Action": "*", "Resource": "*"}}'}
    - {policy: '{"Statement": [{"Effect": "Allow", "Action": ["s3:*", "*"]}]}'}
aws-role-not-assumable-by-anyone:
  pass:
    - {assume_role_policy: '{"Statement": [{"Effect": "Allow", "Principal": {"Service": "ec2.amazonaws.com"}}]}'}
    - {assume_role_policy: '{"Statement": [{"Effect": "Allow", "Principal": "*", "Condition": {"StringEquals": {"aws:PrincipalOrgID": "o-1"}}}]}'}
  fail:
    - {assume_role_policy: '{"Statement": [{"Effect": "Allow", "Principal": "*"}]}'}
    - {assume_role_policy: '{"Statement": {"Effect": "Allow", "Principal": {"AWS": ["*"]}}}'}
aws-resource-policy-not-public:
  pass:
    - {policy: '{"Statement": [{"Effect": "Allow", "Principal": {"Service": "ec2.amazonaws.com"}}]}'}
    - {policy: '{"Statement": [{"Effect": "Allow", "Principal": "*", "Condition": {"StringEquals": {"aws:PrincipalOrgID": "o-1"}}}]}'}
  fail:
    - {policy: '{"Statement": [{"Effect": "Allow", "Principal": "*"}]}'}
    - {policy: '{"Statement": {"Effect": "Allow", "Principal": "*", "Condition": {"Bool": {"aws:SecureTransport": "true"}}}}'}
    - {policy: '{"Statement": {"Effect": "Allow", "Principal": {"AWS": ["*"]}}}'}
aws-function-url-authenticated:
  pass:
    - {authorization_type: AWS_IAM}
  fail:
    - {authorization_type: NONE}
aws-cache-encrypted:
  pass:
    - {at_rest_encryption_enabled: "true"}
    - {at_rest_encryption_enabled: true}
  fail:
    - {at_rest_encryption_enabled: "false"}
aws-table-backups:
  pass:
    - {point_in_time_recovery: [{enabled: true}]}
  fail:
    - {point_in_time_recovery: [{enabled: false}]}
    - {point_in_time_recovery: []}
aws-bucket-not-emptied:
  pass:
    - {force_destroy: false}
    - {}
  fail:
    - {force_destroy: true}
aws-volume-final-snapshot:
  pass:
    - {final_snapshot: true}
  fail:
    - {final_snapshot: false}
aws-iam-no-full-access-inline:
  pass: [{}, {inline_policy: [{policy: ""}]}]
  fail: [{inline_policy: [{policy: '{"Statement": {"Effect": "Allow", "Action": "*"}}'}]}]
