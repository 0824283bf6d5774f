# 1. SECTION: Statements
_tool()
{
    local prev
    # 1.1 case $prev in
    case $prev in
        -a)
            return
            ;;
        -b)
            return
            ;;
        -c)
            return
            ;;
        -d)
            return
            ;;
        -e)
            return
            ;;
        -f)
            return
            ;;
        -g)
            return
            ;;
        -h)
            return
            ;;
        -i)
            return
            ;;
        -j)
            return
            ;;
        -k)
            return
            ;;
        -l)
            return
            ;;
        -m)
            return
            ;;
        -n)
            return
            ;;
        -o)
            return
            ;;
        -p)
            return
            ;;
        -q)
            return
            ;;
    esac
    # end of 1.1
    COMPREPLY=(start)
    COMPREPLY+=(stop)
} &&
    complete -F _tool tool
# end of 1
