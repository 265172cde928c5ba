"""What every stage uses: errors, options, the spelling of numbers, and the base of all results."""
