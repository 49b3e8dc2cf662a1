"""Networks, their files and their players. The shipped ones play without torch."""
