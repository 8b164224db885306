"""From results to statistics, tables and figures. Nothing here trains or plays."""
