from etalonic.cli.app import main

main()
