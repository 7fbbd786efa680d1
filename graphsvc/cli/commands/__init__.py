"""One module a command or command group, named by its file and imported only when it is used.

Each exposes `app = typer.Typer()`. `import_graphiti.py` is `graphsvc import-graphiti`; a trailing
underscore keeps a name clear of Python's keywords, and a leading one hides a module.
"""
