package tabwright

import files "tabwright/internal/wit/tabwright_plugin_files"

// FileNames lists the files that this plugin wrote or downloaded, sorted. Needs "files".
func FileNames() ([]string, error) { return lift(files.Names()) }

// ReadFile is the whole of a file. Needs "files".
func ReadFile(name string) ([]byte, error) { return lift(files.Read(name)) }

// WriteFile creates or replaces a file. A name is one path segment. Needs "files".
func WriteFile(name string, content []byte) error { return check(files.Write(name, content, false)) }

// AppendFile adds to the end of a file, which need not exist yet. Needs "files".
func AppendFile(name string, content []byte) error { return check(files.Write(name, content, true)) }

// RemoveFile deletes a file, if there is one. Needs "files".
func RemoveFile(name string) error { return check(files.Remove(name)) }
