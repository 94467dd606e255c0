"""The Teaching page: fictional patients, what-ifs, a waterfall read bar by bar, and thresholds."""
