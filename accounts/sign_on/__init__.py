"""Single sign-on: whom the provider knows by which account, and why sign-ins failed."""
