from outply.cli import main

main()
