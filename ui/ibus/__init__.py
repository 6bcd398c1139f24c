"""The IBus engine, which lets qiaopin type into every application on a Linux desktop."""
