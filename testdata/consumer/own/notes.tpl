cudnn=%{cudnn_lib} again=%<cudnn_lib> kept=%%{cudnn_lib} 100% %{ not a key
