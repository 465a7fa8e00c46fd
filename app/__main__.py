from gazecast.cli import main

main()
