# For "promtool test rules": each alert fires when it should, and is quiet before.
rule_files: [../../etc/alerts.yaml]
evaluation_interval: 1m

tests:
  - name: a broken edit
    interval: 1m
    input_series:
      - {series: 'spolicy_last_load_successful{instance="ctl"}', values: 1x10 0x10}
    alert_rule_test:
      - {alertname: SpolicyLoadFailed, eval_time: 10m, exp_alerts: []}
      - alertname: SpolicyLoadFailed
        eval_time: 15m
        exp_alerts:
          - exp_labels: {severity: warning, instance: ctl}
            exp_annotations:
              summary: The site policy on ctl is broken.
              description: The last good one is still in force. "spolicy status" names the line.

  - name: a view that stops moving, beside a backup that has none
    interval: 1m
    input_series:
      - {series: 'spolicy_view_timestamp_seconds{instance="ctl"}', values: 0+60x30 1800x30}
      - {series: 'spolicy_view_timestamp_seconds{instance="backup"}', values: 0x60}
    alert_rule_test:
      - {alertname: SpolicyViewStale, eval_time: 30m, exp_alerts: []}
      - alertname: SpolicyViewStale
        eval_time: 45m
        exp_alerts:
          - exp_labels: {severity: warning}
            exp_annotations:
              summary: The site policy judges by an old view of the cluster.
              description: See slurmctld's log for why it cannot be read.

  - name: dropped lines, until a quarter of an hour has had none
    interval: 1m
    input_series:
      - {series: 'spolicy_journal_dropped_lines_total{instance="ctl"}', values: 0x10 7x30}
      - {series: 'spolicy_journal_failing{instance="ctl"}', values: 0x41}
    alert_rule_test:
      - {alertname: SpolicyJournalLosesLines, eval_time: 10m, exp_alerts: []}
      - alertname: SpolicyJournalLosesLines
        eval_time: 12m
        exp_alerts:
          - exp_labels: {severity: warning, instance: ctl}
            exp_annotations:
              summary: The site policy's journal on ctl is losing lines.
              description: Jobs are not affected. "spolicy status" says what is wrong with the file.
      - {alertname: SpolicyJournalLosesLines, eval_time: 30m, exp_alerts: []}

  - name: two refusals a minute for a day, and then thirty
    interval: 1m
    input_series:
      - series: 'spolicy_decisions_total{verdict="reject",event="submit"}'
        values: 0+2x1500 3030+30x30
    alert_rule_test:
      - {alertname: SpolicyRefusalsJumped, eval_time: 1500m, exp_alerts: []}
      - alertname: SpolicyRefusalsJumped
        eval_time: 1515m
        exp_alerts:
          - exp_labels: {severity: warning}
            exp_annotations:
              summary: The site policy refuses far more jobs than usual.
              description: '"spolicy report --since 30m" says whose, and by which rule.'

  - name: a file that is no longer written
    interval: 1m
    input_series:
      - {series: 'spolicy_metrics_timestamp_seconds{instance="ctl"}', values: 0+60x10 600x20}
    alert_rule_test:
      - {alertname: SpolicyMetricsStale, eval_time: 10m, exp_alerts: []}
      - alertname: SpolicyMetricsStale
        eval_time: 25m
        exp_alerts:
          - exp_labels: {severity: warning, instance: ctl}
            exp_annotations:
              summary: The site policy's metrics on ctl are no longer written.
              description: slurmctld is down, has lost the plugin, or cannot write the file.
