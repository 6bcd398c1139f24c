from qiaopin.ui.cli.main import main

main()
