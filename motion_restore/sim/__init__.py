"""Scripted routines and their rendering."""
