format_version: '2'
name: sizes
metrics:
- name: speed
  type: Real
  bigger_is_better: true
  unit: MB/s
- name: build_id
  type: Hash
run_fields:
- name: commit_count
  order: true
- name: branch
machine_fields:
- name: os
