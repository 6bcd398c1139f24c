"""What IBus knows us by."""

ENGINE = "qiaopin"
COMPONENT = "org.freedesktop.IBus.Qiaopin"
LANGUAGE_SWITCH = "InputMode"  # the desktop shows this property's symbol as the indicator
