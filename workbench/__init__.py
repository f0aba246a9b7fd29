"""The coders' queue, drafts and progress."""
