# Writes each fenced cpp block that has a main function to `folder`/PAGE-LINE.cpp.
# A #line directive points the compiler's messages at the page.

/^ *```cpp/ {
    inside = 1
    start = FNR + 1
    text = ""
    next
}

inside && /^ *```/ {
    inside = 0
    if (text ~ /int main\(/) {
        page = FILENAME
        gsub(/\//, "-", page)
        printf "#line %d \"%s\"\n%s", start, FILENAME, text > (folder "/" page "-" start ".cpp")
    }
}

inside { text = text $0 "\n" }
