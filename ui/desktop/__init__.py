"""Fitting qiaopin into the desktop: the menu entry, the icon, shell completion and the doctor."""
