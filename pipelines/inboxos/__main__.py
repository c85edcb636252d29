from inboxos.cli.app import main

main()
