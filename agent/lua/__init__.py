"""Runs rules written in Lua, safely and reproducibly."""
