"""One typed integer language for rules and laws, with its front and back ends."""
