from graphsvc.cli.commands._replacing import replacing_app

app = replacing_app("supersede", "Record a change: an episode, or one fact, was true until now or --date.")
