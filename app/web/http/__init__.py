"""What every page needs: static files, errors, logs, proxies and throttles."""
