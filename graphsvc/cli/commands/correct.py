from graphsvc.cli.commands._replacing import replacing_app

app = replacing_app("update", "Put a new text in the place of an episode that was never right.")
