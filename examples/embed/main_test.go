package main

func Example() {
	main()
	// Output:
	// ID=2: The check digit is wrong (GTIN=2000000000016)
	// ID=3: Weights do not add up (GROSS=45.2; NET=40; TARE=2.5)
	// failed
}
