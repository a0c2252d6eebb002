from mnemo_tui.cli.main import main

main()
