# Prometheus rules for the file that the policy's "metrics" names. Add this file to rule_files.
groups:
  - name: spolicy
    rules:
      - alert: SpolicyLoadFailed
        expr: spolicy_last_load_successful == 0
        for: 2m
        labels: {severity: warning}
        annotations:
          summary: The site policy on {{ $labels.instance }} is broken.
          description: The last good one is still in force. "spolicy status" names the line.

      # A backup controller reads no view while it stands by, so the newest one counts.
      - alert: SpolicyViewStale
        expr: time() - max by (job) (spolicy_view_timestamp_seconds) > 300
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: The site policy judges by an old view of the cluster.
          description: See slurmctld's log for why it cannot be read.

      - alert: SpolicyJournalLosesLines
        expr: increase(spolicy_journal_dropped_lines_total[15m]) > 0 or spolicy_journal_failing == 1
        labels: {severity: warning}
        annotations:
          summary: The site policy's journal on {{ $labels.instance }} is losing lines.
          description: Jobs are not affected. "spolicy status" says what is wrong with the file.

      # At least 20 refusals in a quarter of an hour, and five times the rate of the day before it.
      - alert: SpolicyRefusalsJumped
        expr: |
          sum by (job) (increase(spolicy_decisions_total{verdict="reject"}[15m])) >= 20
          and
          sum by (job) (rate(spolicy_decisions_total{verdict="reject"}[15m]))
            > 5 * sum by (job) (rate(spolicy_decisions_total{verdict="reject"}[1d] offset 15m))
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: The site policy refuses far more jobs than usual.
          description: '"spolicy report --since 30m" says whose, and by which rule.'

      - alert: SpolicyMetricsStale
        expr: time() - spolicy_metrics_timestamp_seconds > 300
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: The site policy's metrics on {{ $labels.instance }} are no longer written.
          description: slurmctld is down, has lost the plugin, or cannot write the file.
