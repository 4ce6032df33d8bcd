"""Every way in, each thin: the browser, HTTP and the command line."""
