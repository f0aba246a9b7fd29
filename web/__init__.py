"""The bases of admin pages, API views, forms and commands, and the shared templates."""
