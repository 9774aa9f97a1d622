from idsbench.cli.main import main

main()
