// How many threads of this process can run at once.
#pragma once

// At most `most`.
unsigned usable_processors(unsigned most);
