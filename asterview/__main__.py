from asterview.cli import main

main()
