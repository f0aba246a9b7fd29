"""Reading the files that departments bring. Nothing here touches the database."""
