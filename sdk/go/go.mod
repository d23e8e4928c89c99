module tabwright

go 1.24
