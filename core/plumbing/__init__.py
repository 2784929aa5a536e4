"""What any desktop program needs: safe writes, text decoding, child processes and input limits."""
