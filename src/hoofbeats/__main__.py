from hoofbeats.cli import main

main()
