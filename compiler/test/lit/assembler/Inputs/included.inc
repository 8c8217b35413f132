	.macro from_the_file value
	.byte \value
	.endm
