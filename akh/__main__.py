from akh.cli import main

main()
