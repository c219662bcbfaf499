# An engine that misbehaves: sh mock.sh MANNER [ARGUMENT]
manner=$1
argument=$2

# Passes the input to the real engine, which the argument names, after `filter` has seen each line.
relay() {
    while read -r line; do
        filter || continue
        echo "$line"
    done | "$argument"
    exit
}

case $manner in
mute) exec sleep 600 ;;
stillborn) echo "no licence for this host" >&2 && exit 3 ;;
ignores-uci) filter() { [ "$line" != uci ]; } && relay ;;
rejects-uci) read -r line && [ "$line" = ugi ] && { echo ugi && cat; } | "$argument"; exit ;;
late) [ -e "$MOCK_NOTES" ] || { : >"$MOCK_NOTES" && sleep 2.1; }; exec "$argument" ;;
slow) filter() { case $line in go*) sleep 0.05 ;; esac; } && relay ;;
ponderous) filter() { case $line in go*) sleep 0.8 ;; esac; } && relay ;;
slow-to-set-up) filter() { case $line in position*) sleep 0.8 ;; esac; } && relay ;;
deaf-after-position) filter() { case $line in position*) sleep 600 ;; esac; } && relay ;;
noisy) yes "a line of diagnostics" | head -n 20000 >&2 && printf '\377\n\nwelcome\n' && exec "$argument" ;;
crashes-once) filter() { case $line in go*) [ -e "$MOCK_NOTES" ] || { : >"$MOCK_NOTES" && kill -9 $$; } ;; esac; } && relay ;;
bounds) "$argument" | while read -r line; do
    case $line in bestmove*) echo "info depth 99 score cp $3 nodes 5" ;; esac
    echo "$line"
done && exit ;;
starts-once) [ -e "$MOCK_NOTES" ] && exit 4 || : >"$MOCK_NOTES" ;;
esac

think() {
    case $manner in
    crash | starts-once) echo "out of seeds" >&2 && exit 3 ;;
    rebuilt) echo "# another build" >>"$0" && exit 3 ;;
    killed) kill -9 $$ ;;
    orphan) sleep 600 & exit 3 ;;
    hang) sleep 600 ;;
    flood) yes "info string more" ;;
    endless-line) yes | tr -d '\n' ;;
    wrong-side) echo "bestmove $([ "$side" = South ] && echo a || echo A)" ;;
    nonsense) echo "bestmove e2e4" ;;
    wordy) yes "info string more" | head -n 3000 && sleep 0.8 && echo "bestmove A" ;;
    no-move) echo "bestmove 0000" ;;
    family)
        trap '' INT TERM HUP
        sleep 600 &
        child=$!
        # A daemon: orphaned at once and, where setsid exists, out of the process group.
        daemon=$($(command -v setsid) sleep 600 >/dev/null 2>&1 & echo $!)
        echo "$$ $child $daemon" >"$MOCK_NOTES"
        sleep 600
        ;;
    esac
}

while read -r command rest; do
    case $command in
    uci) printf 'id name Mock\noption name EngineTurn type string\nuciok\n' ;;
    ucinewgame) [ "$manner" = never-ready ] && sleep 600 ;;
    isready) echo readyok ;;
    position) case $rest in *[A-F]) side=North ;; *) side=South ;; esac ;;
    go) think ;;
    quit) exit ;;
    esac
done
