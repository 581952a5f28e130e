<?xml version='1.0' encoding='utf-8'?>
<TS version="2.1" language="zh_CN" sourcelanguage="en">
  <context>
    <name>attnscope</name>
    <message>
      <source> and </source>
      <translation> 和 </translation>
    </message>
    <message>
      <source> or </source>
      <translation> 或 </translation>
    </message>
    <message>
      <source>* The model was not made for so long a context.</source>
      <translation>* 这个模型并不是为这么长的上下文设计的。</translation>
    </message>
    <message>
      <source>+ position bias</source>
      <translation>+ 位置偏置</translation>
    </message>
    <message>
      <source>, </source>
      <translation>、</translation>
    </message>
    <message>
      <source>, or </source>
      <translation>，或 </translation>
    </message>
    <message>
      <source>--columns is for one table, and not for two parallel files.</source>
      <translation>--columns 只用于单个表格，不用于两个平行文件。</translation>
    </message>
    <message>
      <source>--tokenizer is for a Hugging Face model, and {name} brings its own tokens.</source>
      <translation>--tokenizer 用于 Hugging Face 模型，而 {name} 自带词元。</translation>
    </message>
    <message>
      <source>--weights goes with an adapter (a .py file), and {name} is not one.</source>
      <translation>--weights 要与适配器（.py 文件）一起使用，而 {name} 不是适配器。</translation>
    </message>
    <message>
      <source>0 keeps all</source>
      <translation>0 表示全部保留</translation>
    </message>
    <message>
      <source>0 leaves B as it was, and 1 makes it like A.</source>
      <translation>0 表示 B 没有变化，1 表示 B 变得和 A 一样。</translation>
    </message>
    <message>
      <source>0 leaves B as it was, and 1 makes it like A. Shares need not add up. FF is the feed-forward.</source>
      <translation>0 表示 B 没有变化，1 表示 B 变得和 A 一样。各格之和不一定是 1。FF 是前馈网络。</translation>
    </message>
    <message>
      <source>1 card</source>
      <translation>1 张卡片</translation>
    </message>
    <message>
      <source>1 head</source>
      <translation>1 个头</translation>
    </message>
    <message>
      <source>1 if each row weighs a single token, 0 if it weighs all that it can see equally.</source>
      <translation>每行只看一个词元时为 1，对所有可见词元一视同仁时为 0。</translation>
    </message>
    <message>
      <source>1 layer</source>
      <translation>1 层</translation>
    </message>
    <message>
      <source>: {bits} bits</source>
      <translation>：{bits} 比特</translation>
    </message>
    <message>
      <source>; click any part to open it</source>
      <translation>；点击任何部分可以打开它</translation>
    </message>
    <message>
      <source>A Hugging Face model needs none, but its config.json must lie beside this file.</source>
      <translation>Hugging Face 模型不需要适配器，但它的 config.json 必须与此文件放在一起。</translation>
    </message>
    <message>
      <source>A and B differ on {different:,}, and are the same on {same:,}.</source>
      <translation>A 与 B 有 {different:,} 句不同，{same:,} 句相同。</translation>
    </message>
    <message>
      <source>A and B give the same output for every sentence.</source>
      <translation>A 与 B 对每个句子的输出都相同。</translation>
    </message>
    <message>
      <source>A card can train on a generated task, for up to 5,000 steps.</source>
      <translation>卡片只能在生成的任务上训练，最多 5,000 步。</translation>
    </message>
    <message>
      <source>A card needs a checkpoint that is on disk. Save this model, or open its folder.</source>
      <translation>卡片需要已存盘的检查点。请先保存这个模型，或打开它的文件夹。</translation>
    </message>
    <message>
      <source>A click keeps its card's model, sentence and settings. Add a card instead.</source>
      <translation>同一张卡片的各次点击共用模型、句子和设置。请改为添加一张卡片。</translation>
    </message>
    <message>
      <source>A gradient feels only a tiny change, so it can't see a token of which the model is already quite sure.</source>
      <translation>梯度只感知极小的变化，所以模型已经十分依赖、十分确定的词元，它反而看不出来。</translation>
    </message>
    <message>
      <source>A is</source>
      <translation>A 的表现</translation>
    </message>
    <message>
      <source>A is better on {better:,}, worse on {worse:,}, and the same on {same:,}.</source>
      <translation>A 有 {better:,} 句更好，{worse:,} 句更差，{same:,} 句相同。</translation>
    </message>
    <message>
      <source>A learned number is added to each score, by the distance between the two tokens.</source>
      <translation>按两个词元之间的距离，给每个分数加上一个学到的数。</translation>
    </message>
    <message>
      <source>A lesson can't open an adapter or a network path, so this model can't be on a card.</source>
      <translation>课程不能打开适配器或网络路径，所以这个模型不能放进卡片。</translation>
    </message>
    <message>
      <source>A lesson can't open an adapter or a network path. Open it yourself if you trust it.</source>
      <translation>课程不能打开适配器或网络路径。如果你信任它，请自行打开。</translation>
    </message>
    <message>
      <source>A lesson is handed out as .html or .pdf, and {path} is neither.</source>
      <translation>课程只能导出为 .html 或 .pdf，而 {path} 两者都不是。</translation>
    </message>
    <message>
      <source>A loss is the model's surprise at the right token, and one on held-out text shows which stage to keep. Each dot is a saved stage, which a click opens on your sentence.</source>
      <translation>损失是模型对正确词元的意外程度，在未参与训练的文本上的损失能说明该保留哪个阶段。每个圆点是一个保存的阶段，点击即可用它解码你的句子。</translation>
    </message>
    <message>
      <source>A mask hides every key from some query, so the softmax gives NaN.</source>
      <translation>掩码对某个查询遮住了所有的键，所以 softmax 得到 NaN。</translation>
    </message>
    <message>
      <source>A model can't read letters, so the text is cut into tokens, and each token's id picks a vector of numbers. A dot marks a piece that continues a word.</source>
      <translation>模型不认识文字，所以文本要切成词元，每个词元的编号对应一个由数组成的向量。前面带点的词元接在上一个词元后面，同属一个词。</translation>
    </message>
    <message>
      <source>A model from Hugging Face</source>
      <translation>Hugging Face 上的模型</translation>
    </message>
    <message>
      <source>A model that you don't save is kept in the checkpoint menu.</source>
      <translation>未保存的模型会保留在检查点菜单中。</translation>
    </message>
    <message>
      <source>A model with no encoder can't have a source vocabulary of its own.</source>
      <translation>没有编码器的模型不能有单独的原文词表。</translation>
    </message>
    <message>
      <source>A new run needs the checkpoint, and this saved run was opened without it. Choose one.</source>
      <translation>重新运行需要检查点，而打开这份运行记录时没有加载检查点。请选择一个。</translation>
    </message>
    <message>
      <source>A padded batch</source>
      <translation>带填充的批次</translation>
    </message>
    <message>
      <source>A real model is translating, one word at a time. Press → for its next word, and “?” on any card.</source>
      <translation>一个真实的模型正在逐词翻译。按 → 看它的下一个词，点任何卡片上的“?”看说明。</translation>
    </message>
    <message>
      <source>A row for each source token, computed once.</source>
      <translation>每个原文词元一行，只算一次。</translation>
    </message>
    <message>
      <source>A row of attention is masked whole, so that its softmax is 0/0, or a value overflows or is divided by 0.</source>
      <translation>某行注意力被整行遮住，使 softmax 成为 0/0；或者某个值溢出或被 0 除。</translation>
    </message>
    <message>
      <source>A row of {kind} attention in layer {layer}, head {head} sums to {total:.3f}.</source>
      <translation>第 {layer} 层第 {head} 头的{kind}注意力有一行之和为 {total:.3f}。</translation>
    </message>
    <message>
      <source>A score of 0 hides nothing, since exp(0) is 1: {future} of the self-attention still lands on later tokens. The loss goes from {loss_before} to {loss_after}.</source>
      <translation>分数为 0 什么也遮不住，因为 exp(0) 等于 1：自注意力仍有 {future} 落在后面的词元上。损失从 {loss_before} 变为 {loss_after}。</translation>
    </message>
    <message>
      <source>A second matrix brings it back to the model's width.</source>
      <translation>第二个矩阵把它缩回模型的宽度。</translation>
    </message>
    <message>
      <source>A sliding window of {window}</source>
      <translation>长度为 {window} 的滑动窗口</translation>
    </message>
    <message>
      <source>A softmax over dot products could not be followed to a product with values. It is not drawn.</source>
      <translation>有一个对点积做的 softmax，追踪不到它与值的乘积，因此没有画出。</translation>
    </message>
    <message>
      <source>A softmax weighs values, but not by a product of queries and keys over the tokens. It is not drawn.</source>
      <translation>有一个 softmax 为值加权，但不是来自各词元的查询与键的乘积，因此没有画出。</translation>
    </message>
    <message>
      <source>A struck token's keys and values have been thrown away, so no later step can look at it. The memory then stops growing, and the output may suffer.</source>
      <translation>被划掉的词元，它的键和值已经丢弃，后面的步再也看不到它。于是内存不再增长，但输出可能变差。</translation>
    </message>
    <message>
      <source>A token has the same vector wherever it stands. Its position has a vector too, and the two are added.</source>
      <translation>一个词元不论在哪里，向量都一样。它的位置也有一个向量，两者相加。</translation>
    </message>
    <message>
      <source>A token's score, its logit, is the sum of what every head and feed-forward adds. Each bar starts where the one above ends, and together they reach the green one.</source>
      <translation>词元的分数（logit）是每个头和每个前馈网络所加之数的总和。每根横条从上一根结束处开始，合起来正好是绿色的那一根。</translation>
    </message>
    <message>
      <source>A width of {width} can't be split evenly among {heads} heads.</source>
      <translation>宽度 {width} 无法平均分给 {heads} 个头。</translation>
    </message>
    <message>
      <source>A {type} can't be opened as it is. Describe it with an Adapter.</source>
      <translation>{type} 无法直接打开。请用 Adapter 来描述它。</translation>
    </message>
    <message>
      <source>Access was refused ({status}), by a proxy or mirror, or because the token may not read this model.</source>
      <translation>访问被拒绝（{status}）：可能是代理或镜像拒绝了请求，也可能是令牌无权读取此模型。</translation>
    </message>
    <message>
      <source>Activation</source>
      <translation>激活函数</translation>
    </message>
    <message>
      <source>Adapters and weights</source>
      <translation>适配器与权重</translation>
    </message>
    <message>
      <source>Add</source>
      <translation>相加</translation>
    </message>
    <message>
      <source>Add and norm</source>
      <translation>相加并归一化</translation>
    </message>
    <message>
      <source>Add the position</source>
      <translation>加上位置</translation>
    </message>
    <message>
      <source>Add this view as the card's next click</source>
      <translation>把此视图添加为这张卡片的下一次点击</translation>
    </message>
    <message>
      <source>Add this view to my lesson</source>
      <translation>把此视图加入我的课程</translation>
    </message>
    <message>
      <source>Adding {count} padding tokens to the source moved a log-probability at step {step} by {moved:.2g}.</source>
      <translation>给原文添加 {count} 个填充词元，使第 {step} 步的某个对数概率变化了 {moved:.2g}。</translation>
    </message>
    <message>
      <source>All cross-attention heads</source>
      <translation>所有交叉注意力头</translation>
    </message>
    <message>
      <source>All encoder heads</source>
      <translation>所有编码器注意力头</translation>
    </message>
    <message>
      <source>All files</source>
      <translation>所有文件</translation>
    </message>
    <message>
      <source>All positions at once</source>
      <translation>一次算完所有位置</translation>
    </message>
    <message>
      <source>All scores are divided by the same number, so that no single one overwhelms the rest.</source>
      <translation>所有分数都除以同一个数，免得某一个压倒其余的。</translation>
    </message>
    <message>
      <source>All self-attention heads</source>
      <translation>所有自注意力头</translation>
    </message>
    <message>
      <source>All the weights in {folder}, as a timeline</source>
      <translation>把 {folder} 中的全部权重作为训练历程</translation>
    </message>
    <message>
      <source>All {count} tokens go in together, and each takes the same steps. We follow “{token}”.</source>
      <translation>全部 {count} 个词元一起进入，各自经过同样的步骤。我们跟着“{token}”。</translation>
    </message>
    <message>
      <source>All {heads} heads did the same with their own weights. Their outputs are joined and mixed by one matrix.</source>
      <translation>{heads} 个头都用各自的权重做了同样的事。它们的输出拼接起来，再由一个矩阵混合。</translation>
    </message>
    <message>
      <source>An adapter has snapshots only if --weights is a folder of weight files.</source>
      <translation>只有当 --weights 是存放权重文件的文件夹时，适配器才有快照。</translation>
    </message>
    <message>
      <source>An adapter lets attnscope see attention alone, and this needs the rest of the model.</source>
      <translation>通过适配器，attnscope 只能看到注意力，而这里还需要模型的其余部分。</translation>
    </message>
    <message>
      <source>An adapter's name ends in .py, and {path} doesn't.</source>
      <translation>适配器的文件名应以 .py 结尾，而 {path} 不是。</translation>
    </message>
    <message>
      <source>An untrained model</source>
      <translation>未训练的模型</translation>
    </message>
    <message>
      <source>An untrained model of any size…</source>
      <translation>任意大小的未训练模型…</translation>
    </message>
    <message>
      <source>Animated GIF of the whole decode</source>
      <translation>GIF 动画（整个解码过程）</translation>
    </message>
    <message>
      <source>Animations</source>
      <translation>动画</translation>
    </message>
    <message>
      <source>Another token</source>
      <translation>另一个词元</translation>
    </message>
    <message>
      <source>Another training is writing to {folder}. Wait for it, or choose another folder.</source>
      <translation>另一个训练正在写入 {folder}。请等它结束，或另选文件夹。</translation>
    </message>
    <message>
      <source>Any model that transformers can write text with, or a LoRA for one. A model is downloaded once.</source>
      <translation>凡是 transformers 能用来生成文本的模型，或它的 LoRA，都可以打开。每个模型只下载一次。</translation>
    </message>
    <message>
      <source>Arabic</source>
      <translation>阿拉伯字母</translation>
    </message>
    <message>
      <source>Arithmetic</source>
      <translation>算术</translation>
    </message>
    <message>
      <source>As text</source>
      <translation>文本</translation>
    </message>
    <message>
      <source>As the system</source>
      <translation>跟随系统</translation>
    </message>
    <message>
      <source>At least one source token must stay visible, or attention has nothing to weigh.</source>
      <translation>至少要留一个原文词元可见，否则注意力就没有可加权的对象。</translation>
    </message>
    <message>
      <source>At real scale</source>
      <translation>真实规模</translation>
    </message>
    <message>
      <source>At this step A and B predict alike, so there is nothing to carry.</source>
      <translation>在这一步，A 和 B 的预测几乎相同，没有什么差别需要传递。</translation>
    </message>
    <message>
      <source>Attention</source>
      <translation>注意力</translation>
    </message>
    <message>
      <source>Attention alone can't tell which token comes first, so each position leaves a mark of its own. Each row is a token, and the two colours are positive and negative numbers.</source>
      <translation>单靠注意力分不出词元的先后，所以每个位置都留下自己的记号。每一行是一个词元，两种颜色分别是正数和负数。</translation>
    </message>
    <message>
      <source>Attention as arithmetic</source>
      <translation>注意力的算术</translation>
    </message>
    <message>
      <source>Attention can't tell order by itself, so a vector that stands for position {p} is added.</source>
      <translation>注意力本身分不清顺序，所以加上一个表示位置 {p} 的向量。</translation>
    </message>
    <message>
      <source>Attention is still flat, as in an untrained model.</source>
      <translation>注意力仍然平坦，像未训练的模型。</translation>
    </message>
    <message>
      <source>Attention masks the padding, but something else reads it, such as a mean or a norm over positions.</source>
      <translation>注意力遮住了填充，但别处读到了它，例如沿位置求平均或归一化。</translation>
    </message>
    <message>
      <source>Automatic</source>
      <translation>自动</translation>
    </message>
    <message>
      <source>Automatic glosses</source>
      <translation>自动释义</translation>
    </message>
    <message>
      <source>B adds a learned number for each key's distance.</source>
      <translation>B 按每个键的距离加上一个学到的数。</translation>
    </message>
    <message>
      <source>B has no position left for this step.</source>
      <translation>B 在这一步已经没有可用的位置。</translation>
    </message>
    <message>
      <source>B runs again with one head's or layer's output taken from A. The darker a cell, the more of the way that alone takes B's prediction to A's.</source>
      <translation>B 重新运行一次，其中一个头或一层的输出换成 A 的。格子越深，单凭这一处就越能把 B 的预测变成 A 的。</translation>
    </message>
    <message>
      <source>Back</source>
      <translation>后退</translation>
    </message>
    <message>
      <source>Back to the card</source>
      <translation>回到卡片</translation>
    </message>
    <message>
      <source>Back to the card (Page Up)</source>
      <translation>回到卡片（Page Up）</translation>
    </message>
    <message>
      <source>Batch</source>
      <translation>批量</translation>
    </message>
    <message>
      <source>Beam</source>
      <translation>束搜索</translation>
    </message>
    <message>
      <source>Beams</source>
      <translation>束宽</translation>
    </message>
    <message>
      <source>Beams ↑↓</source>
      <translation>束 ↑↓</translation>
    </message>
    <message>
      <source>Before and after</source>
      <translation>改动前后</translation>
    </message>
    <message>
      <source>Before anything is written, each source token (a row) draws on the others (the columns). Darker is more, and usually nothing is hidden, since the whole source is known.</source>
      <translation>在动笔之前，每个原文词元（一行）先从其他词元（各列）吸取信息。颜色越深越多，通常没有遮挡，因为整句原文是已知的。</translation>
    </message>
    <message>
      <source>Better or worse?</source>
      <translation>更好还是更差？</translation>
    </message>
    <message>
      <source>Biases</source>
      <translation>偏置</translation>
    </message>
    <message>
      <source>Both attentions</source>
      <translation>两种注意力</translation>
    </message>
    <message>
      <source>Both distributions</source>
      <translation>两个分布</translation>
    </message>
    <message>
      <source>Both heatmaps</source>
      <translation>两张热力图</translation>
    </message>
    <message>
      <source>Both outputs</source>
      <translation>两个输出</translation>
    </message>
    <message>
      <source>Both outputs are the same.</source>
      <translation>两个输出相同。</translation>
    </message>
    <message>
      <source>Both runs are made to write the same output, so that their attention can be compared row by row. Darker is more weight.</source>
      <translation>两次运行都被要求写出同样的输出，这样才能逐行比较注意力。颜色越深，权重越大。</translation>
    </message>
    <message>
      <source>Both sides decode every sentence of your file, and chrF says which output is nearer to the target. The greatest changes come first, and a click opens one.</source>
      <translation>两边都解码你的文件中的每个句子，由 chrF 判断哪个输出更接近目标。变化最大的排在最前，点击即可打开。</translation>
    </message>
    <message>
      <source>Both together: self-attention</source>
      <translation>两者合并：自注意力</translation>
    </message>
    <message>
      <source>Broken</source>
      <translation>有错的</translation>
    </message>
    <message>
      <source>CSV of this view's numbers</source>
      <translation>CSV（此视图的数值）</translation>
    </message>
    <message>
      <source>Cached K and V</source>
      <translation>缓存中的 K 和 V</translation>
    </message>
    <message>
      <source>Can't be shown</source>
      <translation>无法显示</translation>
    </message>
    <message>
      <source>Can't download {model_id}. {reason}</source>
      <translation>无法下载 {model_id}。{reason}</translation>
    </message>
    <message>
      <source>Can't make that untrained model: {error}</source>
      <translation>无法创建这个未训练的模型：{error}</translation>
    </message>
    <message>
      <source>Can't read the head “{text}”. Write self, cross or encoder:LAYER:HEAD, as in cross:1:all.</source>
      <translation>无法理解注意力头“{text}”。请写成 self、cross 或 encoder:LAYER:HEAD，例如 cross:1:all。</translation>
    </message>
    <message>
      <source>Can't read {path}: {reason}</source>
      <translation>无法读取 {path}：{reason}</translation>
    </message>
    <message>
      <source>Can't read “{change}” in {name}. Write changes as in {preset}:layers=2,seed=7.</source>
      <translation>无法理解 {name} 中的“{change}”。改动应写成 {preset}:layers=2,seed=7 这样的形式。</translation>
    </message>
    <message>
      <source>Can't rename {folder}: {reason}. Close whatever has it open. The new checkpoint is safe in {new}, and the same command puts it in place.</source>
      <translation>无法重命名 {folder}：{reason}。请关闭正在使用它的程序。新的检查点已安全地存放在 {new}，再次运行同一命令即可放到原位。</translation>
    </message>
    <message>
      <source>Can't save to {folder}: {reason}.</source>
      <translation>无法保存到 {folder}：{reason}。</translation>
    </message>
    <message>
      <source>Can't tell the format of {path}. End its name in {list}.</source>
      <translation>无法判断 {path} 的格式。文件名应以 {list} 结尾。</translation>
    </message>
    <message>
      <source>Can't write {path}: it is a folder or a device, and not a file.</source>
      <translation>无法写入 {path}：它是文件夹或设备，不是文件。</translation>
    </message>
    <message>
      <source>Can't write {path}: it is read-only. Choose another name.</source>
      <translation>无法写入 {path}：它是只读的。请换一个名称。</translation>
    </message>
    <message>
      <source>Can't write {path}: {reason}.</source>
      <translation>无法写入 {path}：{reason}。</translation>
    </message>
    <message>
      <source>Cancel</source>
      <translation>取消</translation>
    </message>
    <message>
      <source>Cancelled.</source>
      <translation>已取消。</translation>
    </message>
    <message>
      <source>Caption</source>
      <translation>解说</translation>
    </message>
    <message>
      <source>Card</source>
      <translation>卡片</translation>
    </message>
    <message>
      <source>Card {n}: {error}</source>
      <translation>第 {n} 张卡片：{error}</translation>
    </message>
    <message>
      <source>Causal mask</source>
      <translation>因果掩码</translation>
    </message>
    <message>
      <source>Changed</source>
      <translation>改动后</translation>
    </message>
    <message>
      <source>Changed, and fed the target</source>
      <translation>改动后，输入给定目标</translation>
    </message>
    <message>
      <source>Changed, but fed the original</source>
      <translation>改动后，输入原输出</translation>
    </message>
    <message>
      <source>Changing target token {changed} moved a log-probability at step {step} by {moved:.2g}. That step has not read it yet, so a correct model moves by exactly 0.</source>
      <translation>改动第 {changed} 个目标词元，使第 {step} 步的某个对数概率变化了 {moved:.2g}。这一步还没有读到它，正确的模型变化应恰好为 0。</translation>
    </message>
    <message>
      <source>Chat</source>
      <translation>对话</translation>
    </message>
    <message>
      <source>Check the network connection. It goes through a proxy, so check ALL_PROXY and HTTPS_PROXY too.</source>
      <translation>请检查网络连接。连接经过代理，所以也请检查 ALL_PROXY 和 HTTPS_PROXY。</translation>
    </message>
    <message>
      <source>Check the network connection. The bundled models need no network.</source>
      <translation>请检查网络连接。内置模型不需要网络。</translation>
    </message>
    <message>
      <source>Checkpoint</source>
      <translation>检查点</translation>
    </message>
    <message>
      <source>Chinese</source>
      <translation>汉字</translation>
    </message>
    <message>
      <source>Chinese to English</source>
      <translation>汉语译英语</translation>
    </message>
    <message>
      <source>Choose a token</source>
      <translation>选择词元</translation>
    </message>
    <message>
      <source>Choose this step's token</source>
      <translation>指定这一步的词元</translation>
    </message>
    <message>
      <source>Click a token, a cell or a part of a picture. Esc cancels.</source>
      <translation>点击一个词元、一个格子或图中的一部分。按 Esc 取消。</translation>
    </message>
    <message>
      <source>Click an unboxed token to branch.</source>
      <translation>点击没有方框的词元即可分支。</translation>
    </message>
    <message>
      <source>Click to see how the text becomes these tokens.</source>
      <translation>点击查看文字怎样变成这些词元。</translation>
    </message>
    <message>
      <source>Click to see its heads one by one.</source>
      <translation>点击逐个查看它的头。</translation>
    </message>
    <message>
      <source>Click to see the step →</source>
      <translation>点击查看这一步 →</translation>
    </message>
    <message>
      <source>Click to walk through it.</source>
      <translation>点击逐步走一遍。</translation>
    </message>
    <message>
      <source>Click {n}</source>
      <translation>第 {n} 次点击</translation>
    </message>
    <message>
      <source>Close</source>
      <translation>关闭</translation>
    </message>
    <message>
      <source>Close anyway</source>
      <translation>仍然关闭</translation>
    </message>
    <message>
      <source>Close now, without it</source>
      <translation>放弃并立即关闭</translation>
    </message>
    <message>
      <source>Collect any maps, to see them side by side</source>
      <translation>收集任意几张图，并排查看</translation>
    </message>
    <message>
      <source>Colours reach ±{extent}. Sampled sentences: {count}.</source>
      <translation>色阶范围为 ±{extent}。抽样句数：{count}。</translation>
    </message>
    <message>
      <source>Compare</source>
      <translation>对比</translation>
    </message>
    <message>
      <source>Compare two runs</source>
      <translation>比较两次运行</translation>
    </message>
    <message>
      <source>Compare with B:</source>
      <translation>与 B 对比：</translation>
    </message>
    <message>
      <source>Compute it</source>
      <translation>开始计算</translation>
    </message>
    <message>
      <source>Computing…</source>
      <translation>计算中…</translation>
    </message>
    <message>
      <source>Context</source>
      <translation>上下文</translation>
    </message>
    <message>
      <source>Continue on the CPU</source>
      <translation>改用 CPU 继续</translation>
    </message>
    <message>
      <source>Copied to the clipboard.</source>
      <translation>已复制到剪贴板。</translation>
    </message>
    <message>
      <source>Copy a view</source>
      <translation>复制视图</translation>
    </message>
    <message>
      <source>Copy as an image</source>
      <translation>复制为图片</translation>
    </message>
    <message>
      <source>Copy details</source>
      <translation>复制详情</translation>
    </message>
    <message>
      <source>Copy the cells</source>
      <translation>复制单元格</translation>
    </message>
    <message>
      <source>Copy the whole output</source>
      <translation>复制完整输出</translation>
    </message>
    <message>
      <source>Copying…</source>
      <translation>正在复制…</translation>
    </message>
    <message>
      <source>Cross</source>
      <translation>交叉</translation>
    </message>
    <message>
      <source>Cross-attention</source>
      <translation>交叉注意力</translation>
    </message>
    <message>
      <source>Cross-attention doesn't read the encoder's output, or its result is never added to the decoder's.</source>
      <translation>交叉注意力没有读取编码器的输出，或者其结果没有加回解码器。</translation>
    </message>
    <message>
      <source>Cross-attention has a causal mask, so the decoder can't see the whole source.</source>
      <translation>交叉注意力带有因果掩码，解码器看不到完整的原文。</translation>
    </message>
    <message>
      <source>Cross-attention reads the decoder itself</source>
      <translation>交叉注意力读取解码器自身</translation>
    </message>
    <message>
      <source>Cross-attention reads the encoder's first layer</source>
      <translation>交叉注意力读取编码器第一层</translation>
    </message>
    <message>
      <source>Cross-attention weighs the padding. Give it the source's padding mask too.</source>
      <translation>交叉注意力给填充分配了权重。请把原文的填充掩码也传给它。</translation>
    </message>
    <message>
      <source>Cross: {count} positions, {size}, computed once</source>
      <translation>交叉注意力：{count} 个位置，{size}，只算一次</translation>
    </message>
    <message>
      <source>Cross: {size}, computed once</source>
      <translation>交叉注意力：{size}，只算一次</translation>
    </message>
    <message>
      <source>Cyrillic</source>
      <translation>西里尔字母</translation>
    </message>
    <message>
      <source>Dark</source>
      <translation>深色</translation>
    </message>
    <message>
      <source>Dates to ISO form</source>
      <translation>日期转为 ISO 格式</translation>
    </message>
    <message>
      <source>Decode</source>
      <translation>解码</translation>
    </message>
    <message>
      <source>Decode with the cache</source>
      <translation>解码时使用缓存</translation>
    </message>
    <message>
      <source>Decoder</source>
      <translation>解码器</translation>
    </message>
    <message>
      <source>Decoding…</source>
      <translation>解码中…</translation>
    </message>
    <message>
      <source>Delete</source>
      <translation>删除</translation>
    </message>
    <message>
      <source>Delete this click</source>
      <translation>删除这次点击</translation>
    </message>
    <message>
      <source>Device</source>
      <translation>设备</translation>
    </message>
    <message>
      <source>Difference</source>
      <translation>差值</translation>
    </message>
    <message>
      <source>Difference of logits</source>
      <translation>logit 之差</translation>
    </message>
    <message>
      <source>Dim all but…</source>
      <translation>只突出…</translation>
    </message>
    <message>
      <source>Dismiss</source>
      <translation>关闭</translation>
    </message>
    <message>
      <source>Don't show this again</source>
      <translation>不再显示</translation>
    </message>
    <message>
      <source>Done</source>
      <translation>完成</translation>
    </message>
    <message>
      <source>Download the model</source>
      <translation>下载模型</translation>
    </message>
    <message>
      <source>Downloading {name}…</source>
      <translation>正在下载 {name}…</translation>
    </message>
    <message>
      <source>Draw again, with another seed</source>
      <translation>换一个种子重新抽取</translation>
    </message>
    <message>
      <source>Dropout stays on in evaluation mode, as F.dropout does without training=self.training. It is switched off here.</source>
      <translation>dropout 在评估模式下仍然开启，调用 F.dropout 时不传 training=self.training 就会这样。这里已把它关闭。</translation>
    </message>
    <message>
      <source>Duplicate</source>
      <translation>复制一份</translation>
    </message>
    <message>
      <source>Each bar is a model's weights and then its cache, calculated from its shape. Where it passes a line, it doesn't fit in that memory.</source>
      <translation>每根横条先是模型的参数，再是它的缓存，都按模型的形状算出。越过哪条线，就放不进那种内存。</translation>
    </message>
    <message>
      <source>Each box is one position's keys and values, and each path from left to right is one beam's cache. Beams that begin alike could share those boxes, and a pruned beam's are freed.</source>
      <translation>每个方框是一个位置的键和值，从左到右的每条路径是一个束的缓存。开头相同的束本可以共用这些方框，被剪掉的束则会释放它们。</translation>
    </message>
    <message>
      <source>Each card sets up the live app. Wander off whenever you like, and come back with one click.</source>
      <translation>每张卡片都会把程序调到相应的状态。你可以随时自由探索，再一键返回。</translation>
    </message>
    <message>
      <source>Each cell holds one token's keys and values in one layer. A step computes the dark column, and only reads the pale ones.</source>
      <translation>每一格是一个词元在一层中的键和值。每一步只计算深色的那一列，浅色的只需读取。</translation>
    </message>
    <message>
      <source>Each cell is one head, measured over many sentences. A darker cell has more of the chosen measure, and a click shows examples.</source>
      <translation>每一格是一个头，在许多句子上测得。颜色越深，所选指标越高，点击可以看例子。</translation>
    </message>
    <message>
      <source>Each column is a step, and each box a token that the search tried there. Grey ones were given up, and the winner turns green when you reach its end.</source>
      <translation>每一列是一步，每个方框是搜索在那一步试过的词元。灰色的已被放弃，走到终点时获胜的路径会变绿。</translation>
    </message>
    <message>
      <source>Each head of this model can give weight to nothing at all, so a row may add up to less than 1.</source>
      <translation>此模型的每个头都可以不把权重分给任何词元，所以一行之和可能小于 1。</translation>
    </message>
    <message>
      <source>Each head's query and key are brought to a standard size, so that no score can grow very large.</source>
      <translation>每个头的查询和键都被缩放到标准大小，这样分数就不会变得过大。</translation>
    </message>
    <message>
      <source>Each of the {heads} heads has a key and a value of {width} numbers.</source>
      <translation>{heads} 个头各有一个键和一个值，每个含 {width} 个数。</translation>
    </message>
    <message>
      <source>Each position adds a key and a value in each of {layers} layers and {shared} heads: {size}.</source>
      <translation>每个位置在 {layers} 层、{shared} 个头中各增加一个键和一个值：共 {size}。</translation>
    </message>
    <message>
      <source>Each query is multiplied with each key. The better they match, the larger the score.</source>
      <translation>每个查询与每个键相乘。两者越匹配，分数越高。</translation>
    </message>
    <message>
      <source>Each row is one head, with all its measures. Click a heading to sort by it.</source>
      <translation>每一行是一个头，列出它的全部指标。点击表头可以排序。</translation>
    </message>
    <message>
      <source>Each row is one step of the output. It shows what had been written, the best candidates, the choice, and where the head looked.</source>
      <translation>每一行是输出的一步。它列出此前写了什么、最好的候选、最终的选择，以及这个头看向哪里。</translation>
    </message>
    <message>
      <source>Each row is one step, and shows how much it drew on each token of the source. Darker is more, and a jump off the diagonal often marks a change of word order.</source>
      <translation>每一行是一步，表示它从每个原文词元取用了多少。颜色越深越多，偏离对角线的地方往往是语序变了。</translation>
    </message>
    <message>
      <source>Each row is one step, and shows how much it drew on each token written so far. Darker is more, each row adds up to 1, and the hatched future can't be seen.</source>
      <translation>每一行是一步，表示它从每个已写出的词元取用了多少。颜色越深越多，每行之和为 1，画斜线的未来是看不到的。</translation>
    </message>
    <message>
      <source>Each row shows what the model would predict if it stopped at that point. Read downwards to watch the final answer form.</source>
      <translation>每一行表示：如果模型到此为止，它会预测什么。从上往下读，可以看到最终答案逐渐形成。</translation>
    </message>
    <message>
      <source>Each source gets the prefix “{prefix}”, which fits these pairs best. --prefix sets another.</source>
      <translation>每句原文都加上了前缀“{prefix}”，它最符合这些句对。可用 --prefix 另行指定。</translation>
    </message>
    <message>
      <source>Each stage of the training, on this sentence</source>
      <translation>训练的各个阶段在这句话上的表现</translation>
    </message>
    <message>
      <source>Each step adds one row. The rows above it never change.</source>
      <translation>每一步增加一行，上面各行永不改变。</translation>
    </message>
    <message>
      <source>Each token also offers a value. The head's result is their sum, each counted by its weight.</source>
      <translation>每个词元还提供一个值。把这些值按权重加起来，就是这个头的结果。</translation>
    </message>
    <message>
      <source>Each token makes a query, for what it seeks, and a key, for what it offers. Each is a row of numbers.</source>
      <translation>每个词元算出一个查询，表示它要找什么；再算出一个键，表示它能提供什么。两者各是一行数。</translation>
    </message>
    <message>
      <source>Each token that the model had read is tinted by how much it speaks for the green one, or against it. The maps show this for every step beside an attention head, which often looks elsewhere.</source>
      <translation>模型读过的每个词元，都按它支持或反对绿色词元的程度着色。两张图把每一步的结果与一个注意力头并排，注意力常常看着别处。</translation>
    </message>
    <message>
      <source>Each token's vector, with its position. Click to see both.</source>
      <translation>每个词元的向量，加上它的位置。点击查看两者。</translation>
    </message>
    <message>
      <source>Edit</source>
      <translation>编辑</translation>
    </message>
    <message>
      <source>Edit a copy</source>
      <translation>编辑副本</translation>
    </message>
    <message>
      <source>Embedding</source>
      <translation>嵌入</translation>
    </message>
    <message>
      <source>Encoder</source>
      <translation>编码器</translation>
    </message>
    <message>
      <source>Encoder layer {n}: each token takes from those that it is linked to. Click to walk through it.</source>
      <translation>编码器第 {n} 层：每个词元从与它相连的词元那里吸取信息。点击逐步走一遍。</translation>
    </message>
    <message>
      <source>Encoder or decoder</source>
      <translation>编码器或解码器</translation>
    </message>
    <message>
      <source>Encoder self-attention</source>
      <translation>编码器自注意力</translation>
    </message>
    <message>
      <source>Encoder's {part}</source>
      <translation>编码器的{part}</translation>
    </message>
    <message>
      <source>English to German</source>
      <translation>英语译德语</translation>
    </message>
    <message>
      <source>Enlarge this card</source>
      <translation>放大此卡片</translation>
    </message>
    <message>
      <source>Every beam has its own past, so its own self part; they all share the cross part.</source>
      <translation>每条束的历史不同，所以自注意力部分各有一份；交叉注意力部分则共用。</translation>
    </message>
    <message>
      <source>Every head</source>
      <translation>每一个头</translation>
    </message>
    <message>
      <source>Every position kept</source>
      <translation>保留所有位置</translation>
    </message>
    <message>
      <source>Evict this position</source>
      <translation>逐出这个位置</translation>
    </message>
    <message>
      <source>Evidence</source>
      <translation>证据</translation>
    </message>
    <message>
      <source>Evidence beside attention</source>
      <translation>证据与注意力对照</translation>
    </message>
    <message>
      <source>Examples</source>
      <translation>例句</translation>
    </message>
    <message>
      <source>Export</source>
      <translation>导出</translation>
    </message>
    <message>
      <source>Export a view</source>
      <translation>导出视图</translation>
    </message>
    <message>
      <source>Export as CSV…</source>
      <translation>导出为 CSV…</translation>
    </message>
    <message>
      <source>Export the run as a web page…</source>
      <translation>把这次运行导出为网页…</translation>
    </message>
    <message>
      <source>Export the window…</source>
      <translation>导出窗口…</translation>
    </message>
    <message>
      <source>Export: {what}</source>
      <translation>导出：{what}</translation>
    </message>
    <message>
      <source>Export…</source>
      <translation>导出…</translation>
    </message>
    <message>
      <source>FF</source>
      <translation>前馈</translation>
    </message>
    <message>
      <source>Feed it back</source>
      <translation>送回输入</translation>
    </message>
    <message>
      <source>Feed-forward</source>
      <translation>前馈网络</translation>
    </message>
    <message>
      <source>Feed-forward width</source>
      <translation>前馈网络宽度</translation>
    </message>
    <message>
      <source>Findings</source>
      <translation>诊断结果</translation>
    </message>
    <message>
      <source>Finish</source>
      <translation>到结尾</translation>
    </message>
    <message>
      <source>Flow</source>
      <translation>信息流</translation>
    </message>
    <message>
      <source>Flow follows where the step's vector came from, so it can't tell for from against, or one token from another.</source>
      <translation>信息流只追踪这一步的向量来自哪里，所以分不出支持与反对，也分不出是为了哪个词元。</translation>
    </message>
    <message>
      <source>Fold the chat template</source>
      <translation>折叠对话模板</translation>
    </message>
    <message>
      <source>Fold the template</source>
      <translation>折叠模板</translation>
    </message>
    <message>
      <source>For this step's {n} positions in float32 it gives {calculated}. Measured: {measured}.</source>
      <translation>按这一步的 {n} 个位置和 float32 计算，得 {calculated}。实测：{measured}。</translation>
    </message>
    <message>
      <source>Format</source>
      <translation>格式</translation>
    </message>
    <message>
      <source>From Hugging Face…</source>
      <translation>从 Hugging Face 打开…</translation>
    </message>
    <message>
      <source>From text to tokens</source>
      <translation>从文字到词元</translation>
    </message>
    <message>
      <source>Full: each of {heads} heads has its own</source>
      <translation>完整：{heads} 个头各有一套</translation>
    </message>
    <message>
      <source>GPU memory</source>
      <translation>显存</translation>
    </message>
    <message>
      <source>Give a list of (source, target) pairs, or of sentences.</source>
      <translation>请给出（源句，目标）句对的列表，或句子的列表。</translation>
    </message>
    <message>
      <source>Give its name…</source>
      <translation>输入它的名称…</translation>
    </message>
    <message>
      <source>Given {source} source and {target} target tokens, the adapter's forward</source>
      <translation>以 {source} 个原文词元和 {target} 个目标词元调用适配器的 forward 时</translation>
    </message>
    <message>
      <source>Given {target} target tokens, the adapter's forward</source>
      <translation>以 {target} 个目标词元调用适配器的 forward 时</translation>
    </message>
    <message>
      <source>Given “{token}” {count} times over, every head treats all the copies alike. Positions would tell them apart.</source>
      <translation>把“{token}”连续输入 {count} 次，每个头对它们都一视同仁。若有位置信息，就能区分它们。</translation>
    </message>
    <message>
      <source>Go back to the step that read it.</source>
      <translation>回到读入它的那一步。</translation>
    </message>
    <message>
      <source>Go to step {n}</source>
      <translation>转到第 {n} 步</translation>
    </message>
    <message>
      <source>Gradient × input</source>
      <translation>梯度 × 输入</translation>
    </message>
    <message>
      <source>Greedy</source>
      <translation>贪心</translation>
    </message>
    <message>
      <source>Greek</source>
      <translation>希腊字母</translation>
    </message>
    <message>
      <source>Grid of maps</source>
      <translation>热力图网格</translation>
    </message>
    <message>
      <source>Grouped queries: {size} without them</source>
      <translation>分组查询：不分组则为 {size}</translation>
    </message>
    <message>
      <source>Grouped: {heads} heads share {groups}</source>
      <translation>分组：{heads} 个头共用 {groups} 套</translation>
    </message>
    <message>
      <source>Guess the next token</source>
      <translation>猜下一个词元</translation>
    </message>
    <message>
      <source>HF_HUB_OFFLINE is set, and the model is not on this machine. Unset it to download.</source>
      <translation>已设置 HF_HUB_OFFLINE，而本机没有此模型。取消该设置后才能下载。</translation>
    </message>
    <message>
      <source>Hangul</source>
      <translation>韩文</translation>
    </message>
    <message>
      <source>Head</source>
      <translation>头</translation>
    </message>
    <message>
      <source>Heads</source>
      <translation>注意力头</translation>
    </message>
    <message>
      <source>Height</source>
      <translation>高度</translation>
    </message>
    <message>
      <source>Hide a source token</source>
      <translation>遮住原文词元</translation>
    </message>
    <message>
      <source>Hide start and end tokens</source>
      <translation>隐藏起始和结束词元</translation>
    </message>
    <message>
      <source>Hide the controls (Esc)</source>
      <translation>隐藏控件（Esc）</translation>
    </message>
    <message>
      <source>Hide this token from cross-attention</source>
      <translation>对交叉注意力遮住这个词元</translation>
    </message>
    <message>
      <source>How many to list</source>
      <translation>列出多少个</translation>
    </message>
    <message>
      <source>How the hypotheses ended</source>
      <translation>各假设的结局</translation>
    </message>
    <message>
      <source>How well the head follows the source word being translated, from 0 to 1, as all the heads vote on it.</source>
      <translation>这个头跟随当前被翻译的原文词的程度，从 0 到 1；该词由所有头投票选出。</translation>
    </message>
    <message>
      <source>Hugging Face has had too many requests from this address (429), as happens when a class shares one. Wait a few minutes, or {sign_in}.</source>
      <translation>此地址发往 Hugging Face 的请求过多（429），全班共用一个地址时常会这样。请等几分钟，或{sign_in}。</translation>
    </message>
    <message>
      <source>Ids</source>
      <translation>编号</translation>
    </message>
    <message>
      <source>If beginnings were shared</source>
      <translation>如果共用相同的开头</translation>
    </message>
    <message>
      <source>If it is limited</source>
      <translation>如果加以限制</translation>
    </message>
    <message>
      <source>If it stopped after this layer, the model would say “{token}”, with probability {p}.</source>
      <translation>如果在这一层之后就停下，模型会说“{token}”，概率为 {p}。</translation>
    </message>
    <message>
      <source>Importing {name}</source>
      <translation>导入 {name} 时</translation>
    </message>
    <message>
      <source>In all: {off} multiplications without the cache, and {on} with it.</source>
      <translation>合计：不用缓存要 {off} 次乘法，用缓存要 {on} 次。</translation>
    </message>
    <message>
      <source>In cross-attention's layers {layers}, how much of the source a step can see depends on the step's number.</source>
      <translation>在交叉注意力的第 {layers} 层，每一步能看到多少原文取决于它是第几步。</translation>
    </message>
    <message>
      <source>In layers {layers} all later tokens get one and the same weight. Fill masked scores with −∞, not 0.</source>
      <translation>第 {layers} 层中，后面的词元都得到相同的权重。被遮住的分数应填 −∞，而不是 0。</translation>
    </message>
    <message>
      <source>In layers {layers} the mask hides the past instead. Swap True and False, or triu and tril.</source>
      <translation>第 {layers} 层的掩码遮住的是过去。请对调 True 和 False，或 triu 和 tril。</translation>
    </message>
    <message>
      <source>In layers {layers} the mask's edge is one place off. Check the diagonal argument of triu or tril.</source>
      <translation>第 {layers} 层掩码的边界错开了一位。请检查 triu 或 tril 的 diagonal 参数。</translation>
    </message>
    <message>
      <source>In the encoder's layers {layers}, each source token is cut off from all those on one side of it.</source>
      <translation>在编码器的第 {layers} 层，每个原文词元都看不到它某一侧的所有词元。</translation>
    </message>
    <message>
      <source>In training</source>
      <translation>训练时</translation>
    </message>
    <message>
      <source>In training the right output is fed in, and all its tokens are predicted at once. The loss is large wherever the model found the right token unlikely.</source>
      <translation>训练时把正确的输出喂给模型，所有词元同时预测。模型认为正确词元不太可能的地方，损失就大。</translation>
    </message>
    <message>
      <source>In {origin}, {name} is {found}, but the config calls for floats {shape}.</source>
      <translation>{origin} 中的 {name} 是 {found}，而配置要求形状为 {shape} 的浮点数。</translation>
    </message>
    <message>
      <source>In {path}: {error}</source>
      <translation>{path} 中：{error}</translation>
    </message>
    <message>
      <source>Insert a value</source>
      <translation>插入实时值</translation>
    </message>
    <message>
      <source>Inside a step</source>
      <translation>一步之内</translation>
    </message>
    <message>
      <source>It did so at {echoes} of {count} steps.</source>
      <translation>{count} 步中有 {echoes} 步如此。</translation>
    </message>
    <message>
      <source>It is another language, the columns are swapped, or it is cased or split unlike in training.</source>
      <translation>语言不对、两列放反了，或者大小写、切分方式与训练时不同。</translation>
    </message>
    <message>
      <source>It is spelled: {list}</source>
      <translation>它被切分为：{list}</translation>
    </message>
    <message>
      <source>It looks at the source word that is being translated, as judged by the other heads.</source>
      <translation>依其他头的判断，它关注的正是当前被翻译的原文词。</translation>
    </message>
    <message>
      <source>It looks one token back, with {lowest:.0%} or more of its weight.</source>
      <translation>它把至少 {lowest:.0%} 的权重放在前一个词元上。</translation>
    </message>
    <message>
      <source>It needs a model that runs on attnscope's own engine.</source>
      <translation>这需要在 attnscope 自己的引擎上运行的模型。</translation>
    </message>
    <message>
      <source>It needs {name}. Play the card in the window, and press “Download the model”.</source>
      <translation>它需要 {name}。请在窗口中播放这张卡片，再按“下载模型”。</translation>
    </message>
    <message>
      <source>It rests on start and end tokens, with {lowest:.0%} or more of its weight.</source>
      <translation>它把至少 {lowest:.0%} 的权重放在起始和结束词元上。</translation>
    </message>
    <message>
      <source>It spreads its weight almost evenly over all that it can see.</source>
      <translation>它把权重几乎均匀地分给所有能看到的词元。</translation>
    </message>
    <message>
      <source>It was written with probability {p}.</source>
      <translation>写出它时的概率是 {p}。</translation>
    </message>
    <message>
      <source>Its keys</source>
      <translation>它的键</translation>
    </message>
    <message>
      <source>Its share of all the evidence, for and against</source>
      <translation>它在全部证据（支持与反对）中所占的比例</translation>
    </message>
    <message>
      <source>Its values</source>
      <translation>它的值</translation>
    </message>
    <message>
      <source>Jensen–Shannon divergence</source>
      <translation>JS 散度</translation>
    </message>
    <message>
      <source>Join the heads</source>
      <translation>拼接各头</translation>
    </message>
    <message>
      <source>K, V from all {count} tokens</source>
      <translation>K、V 来自全部 {count} 个词元</translation>
    </message>
    <message>
      <source>K, V from the cache: {count} kept, 1 new</source>
      <translation>K、V 来自缓存：已存 {count}，新增 1</translation>
    </message>
    <message>
      <source>K, V from the encoder's last layer</source>
      <translation>K、V 来自编码器最后一层</translation>
    </message>
    <message>
      <source>K, V from the wrong place</source>
      <translation>K、V 的来源接错了</translation>
    </message>
    <message>
      <source>K, normed</source>
      <translation>K（已归一化）</translation>
    </message>
    <message>
      <source>K, normed and rotated</source>
      <translation>K（已归一化并旋转）</translation>
    </message>
    <message>
      <source>K, rotated</source>
      <translation>K（旋转后）</translation>
    </message>
    <message>
      <source>K: what each offers</source>
      <translation>K：各自提供什么</translation>
    </message>
    <message>
      <source>KV cache</source>
      <translation>KV 缓存</translation>
    </message>
    <message>
      <source>KV cache, filled by the prompt</source>
      <translation>KV 缓存，由提示填入</translation>
    </message>
    <message>
      <source>KV cache: {count} kept, 1 new</source>
      <translation>KV 缓存：保留 {count} 个，新增 1 个</translation>
    </message>
    <message>
      <source>Keep all</source>
      <translation>全部保留</translation>
    </message>
    <message>
      <source>Keep the last</source>
      <translation>保留最后</translation>
    </message>
    <message>
      <source>Keeping the trained model…</source>
      <translation>正在保留训练好的模型…</translation>
    </message>
    <message>
      <source>Kept from the Train page</source>
      <translation>训练页保留的模型</translation>
    </message>
    <message>
      <source>Keys</source>
      <translation>快捷键</translation>
    </message>
    <message>
      <source>Keys and values have different widths. All are padded with zeros to {width}, so the size of the cache is overstated.</source>
      <translation>键和值的宽度不同，都已用 0 填充到 {width}，所以显示的缓存大小偏大。</translation>
    </message>
    <message>
      <source>Kind</source>
      <translation>类型</translation>
    </message>
    <message>
      <source>Latin</source>
      <translation>拉丁字母</translation>
    </message>
    <message>
      <source>Layer</source>
      <translation>层</translation>
    </message>
    <message>
      <source>Layer {n}</source>
      <translation>第 {n} 层</translation>
    </message>
    <message>
      <source>Layers</source>
      <translation>层数</translation>
    </message>
    <message>
      <source>Layers and heads</source>
      <translation>层与注意力头</translation>
    </message>
    <message>
      <source>Leave the lesson</source>
      <translation>退出课程</translation>
    </message>
    <message>
      <source>Left to choose for itself, it still writes the same output.</source>
      <translation>让它自己生成时，输出仍然不变。</translation>
    </message>
    <message>
      <source>Length penalty</source>
      <translation>长度惩罚</translation>
    </message>
    <message>
      <source>Lesson file…</source>
      <translation>课程文件…</translation>
    </message>
    <message>
      <source>Lessons</source>
      <translation>课程</translation>
    </message>
    <message>
      <source>Light</source>
      <translation>浅色</translation>
    </message>
    <message>
      <source>Likely cause: {cause}</source>
      <translation>可能的原因：{cause}</translation>
    </message>
    <message>
      <source>Limits</source>
      <translation>限制</translation>
    </message>
    <message>
      <source>Limits, and the model's own</source>
      <translation>限制与模型自带设置</translation>
    </message>
    <message>
      <source>Lines read: {count:,}. The first is “{line}”.</source>
      <translation>已读取 {count:,} 行。第一行是“{line}”。</translation>
    </message>
    <message>
      <source>List every part</source>
      <translation>列出所有部件</translation>
    </message>
    <message>
      <source>List the largest parts</source>
      <translation>只列出最大的部件</translation>
    </message>
    <message>
      <source>Listening changes this model's output, so what was heard is not what it does.</source>
      <translation>监听会改变此模型的输出，所以监听到的并不是它实际的行为。</translation>
    </message>
    <message>
      <source>Live hypotheses</source>
      <translation>存活的假设</translation>
    </message>
    <message>
      <source>Live training</source>
      <translation>现场训练</translation>
    </message>
    <message>
      <source>Live training's attention</source>
      <translation>现场训练的注意力</translation>
    </message>
    <message>
      <source>Loading {name}…</source>
      <translation>正在加载 {name}…</translation>
    </message>
    <message>
      <source>Logit</source>
      <translation>Logit</translation>
    </message>
    <message>
      <source>Logit lens</source>
      <translation>Logit 透镜</translation>
    </message>
    <message>
      <source>Loss</source>
      <translation>损失</translation>
    </message>
    <message>
      <source>Make a classic mistake</source>
      <translation>犯一个经典错误</translation>
    </message>
    <message>
      <source>Make it</source>
      <translation>创建</translation>
    </message>
    <message>
      <source>Make the card show this</source>
      <translation>让卡片显示当前画面</translation>
    </message>
    <message>
      <source>Masked self-attention</source>
      <translation>带掩码的自注意力</translation>
    </message>
    <message>
      <source>Masked: “{row}” can't look here, so the weight is exactly 0</source>
      <translation>已遮住：“{row}”看不到这里，所以权重恰好为 0</translation>
    </message>
    <message>
      <source>Masking with 0 instead of −∞</source>
      <translation>用 0 而不是 −∞ 来遮</translation>
    </message>
    <message>
      <source>Max steps</source>
      <translation>最多步数</translation>
    </message>
    <message>
      <source>Max {n} steps</source>
      <translation>最多 {n} 步</translation>
    </message>
    <message>
      <source>Measure</source>
      <translation>指标</translation>
    </message>
    <message>
      <source>Measure again</source>
      <translation>重新测量</translation>
    </message>
    <message>
      <source>Measuring…</source>
      <translation>测量中…</translation>
    </message>
    <message>
      <source>Menu</source>
      <translation>菜单</translation>
    </message>
    <message>
      <source>Merge subwords into words</source>
      <translation>把子词合并成词</translation>
    </message>
    <message>
      <source>Min steps</source>
      <translation>最少步数</translation>
    </message>
    <message>
      <source>Min-p</source>
      <translation>Min-p</translation>
    </message>
    <message>
      <source>Mistake</source>
      <translation>错误</translation>
    </message>
    <message>
      <source>Model id</source>
      <translation>模型 ID</translation>
    </message>
    <message>
      <source>Move earlier</source>
      <translation>前移</translation>
    </message>
    <message>
      <source>Move later</source>
      <translation>后移</translation>
    </message>
    <message>
      <source>Moving the module to {chosen}</source>
      <translation>把模块移到 {chosen} 时</translation>
    </message>
    <message>
      <source>Much of the text is not in the vocabulary.</source>
      <translation>大量文本不在词表中。</translation>
    </message>
    <message>
      <source>Multiplications in each step</source>
      <translation>每步的乘法次数</translation>
    </message>
    <message>
      <source>Multiplications in total</source>
      <translation>累计乘法次数</translation>
    </message>
    <message>
      <source>My file of pairs…</source>
      <translation>我的句对文件…</translation>
    </message>
    <message>
      <source>My file of sentences or pairs…</source>
      <translation>我的句子或句对文件…</translation>
    </message>
    <message>
      <source>My lesson</source>
      <translation>我的课</translation>
    </message>
    <message>
      <source>My lessons</source>
      <translation>我的课程</translation>
    </message>
    <message>
      <source>My lines of text, for a GPT…</source>
      <translation>我的逐行文本，训练 GPT…</translation>
    </message>
    <message>
      <source>My two parallel files…</source>
      <translation>我的两个平行文件…</translation>
    </message>
    <message>
      <source>NaN or infinity is first seen in the {stack}, layer {layer}, {part}, in “{name}”.</source>
      <translation>NaN 或无穷大最早出现在{stack}第 {layer} 层（{part}）的“{name}”中。</translation>
    </message>
    <message>
      <source>Narrow again</source>
      <translation>缩回</translation>
    </message>
    <message>
      <source>Negative entries are squeezed towards 0.</source>
      <translation>负的分量被压向 0。</translation>
    </message>
    <message>
      <source>Negative entries become 0.</source>
      <translation>负的分量变为 0。</translation>
    </message>
    <message>
      <source>New lesson</source>
      <translation>新建课程</translation>
    </message>
    <message>
      <source>Next</source>
      <translation>继续</translation>
    </message>
    <message>
      <source>Next token</source>
      <translation>下一个词元</translation>
    </message>
    <message>
      <source>No attention in this model has keys that depend on the target, so it has no decoder self-attention to draw. An encoder-only model has nothing to decode; otherwise check that forward uses its target.</source>
      <translation>此模型中没有哪个注意力的键依赖于目标，所以没有可画的解码器自注意力。仅有编码器的模型没有可解码的内容；否则请检查 forward 是否使用了目标。</translation>
    </message>
    <message>
      <source>No attention was heard in this model: neither scaled_dot_product_attention, nor a softmax between two matrix products. A hand-written softmax, scores that are split or stacked on the way, a custom kernel or work on another thread can't be listened to.</source>
      <translation>在此模型中没有监听到注意力：既没有 scaled_dot_product_attention，也没有两次矩阵乘法之间的 softmax。手写的 softmax、中途被拆分或堆叠的分数、自定义算子或其他线程上的计算都无法监听。</translation>
    </message>
    <message>
      <source>No cache</source>
      <translation>不用缓存</translation>
    </message>
    <message>
      <source>No cache is in use, so step {step} computes the keys and values of all {all} positions again.</source>
      <translation>没有使用缓存，所以第 {step} 步要把全部 {all} 个位置的键和值重算一遍。</translation>
    </message>
    <message>
      <source>No cache is in use, so step {step} works through the whole past again. One would hold {size} of it.</source>
      <translation>没有使用缓存，所以第 {step} 步要把过去全部重算一遍。如果有缓存，它会存下 {size}。</translation>
    </message>
    <message>
      <source>No cache is in use. This is what one would hold.</source>
      <translation>当前未使用缓存。这是使用时会保存的内容。</translation>
    </message>
    <message>
      <source>No cache: all {count} positions redone</source>
      <translation>无缓存：{count} 个位置全部重算</translation>
    </message>
    <message>
      <source>No causal mask</source>
      <translation>去掉因果掩码</translation>
    </message>
    <message>
      <source>No cross-attention was found. The output ignores the source.</source>
      <translation>没有找到交叉注意力。输出与原文无关。</translation>
    </message>
    <message>
      <source>No cross-attention was found. The source reaches the decoder some other way.</source>
      <translation>没有找到交叉注意力。原文通过其他途径到达解码器。</translation>
    </message>
    <message>
      <source>No division by √dₖ</source>
      <translation>不除以 √dₖ</translation>
    </message>
    <message>
      <source>No fault found. These were looked for:</source>
      <translation>未发现问题。已检查以下各项：</translation>
    </message>
    <message>
      <source>No font on this machine has some of these characters ({list}), so they are drawn as boxes. Install one that does, such as Noto, and start attnscope again.</source>
      <translation>本机的字体缺少其中一些字符（{list}），所以它们显示为方框。请安装含有这些字符的字体（如 Noto），再重新启动 attnscope。</translation>
    </message>
    <message>
      <source>No gradient gets through the adapter's forward. Take out its no_grad or detach, or use occlusion.</source>
      <translation>梯度无法穿过适配器的 forward。请去掉其中的 no_grad 或 detach，或改用遮挡法。</translation>
    </message>
    <message>
      <source>No hypothesis has ended by this step.</source>
      <translation>到这一步为止，还没有假设结束。</translation>
    </message>
    <message>
      <source>No label fits this head.</source>
      <translation>没有适合这个头的标签。</translation>
    </message>
    <message>
      <source>No line has more than one word, and the first word of each is given.</source>
      <translation>每行的第一个词是给定的，而没有哪一行多于一个词。</translation>
    </message>
    <message>
      <source>No mask reaches self-attention in layers {layers}. Is it passed in eval mode too, and not as 0s and 1s?</source>
      <translation>第 {layers} 层的自注意力没有收到掩码。评估模式下也传入掩码了吗？是不是误用了 0 和 1？</translation>
    </message>
    <message>
      <source>No mistake</source>
      <translation>没有错误</translation>
    </message>
    <message>
      <source>No positions</source>
      <translation>去掉位置信息</translation>
    </message>
    <message>
      <source>No repeats of this many tokens</source>
      <translation>禁止重复的词元序列长度</translation>
    </message>
    <message>
      <source>No single token makes a difference to {outcome}.</source>
      <translation>没有哪一个词元会影响{outcome}。</translation>
    </message>
    <message>
      <source>No source token can be hidden, since no cross-attention reads the source.</source>
      <translation>没有交叉注意力读取原文，所以无法遮住原文词元。</translation>
    </message>
    <message>
      <source>No token is allowed at step {number}. Set min-steps or no-repeat-ngram to 0.</source>
      <translation>第 {number} 步没有可用的词元。请把 min-steps 或 no-repeat-ngram 设为 0。</translation>
    </message>
    <message>
      <source>Norm</source>
      <translation>归一化</translation>
    </message>
    <message>
      <source>Norm the query and key</source>
      <translation>归一化查询和键</translation>
    </message>
    <message>
      <source>Not all of this model's {count} layers have attention. Those that do ({layers}) are numbered from 0 here. The others carry a state, which is neither drawn nor counted in the cache.</source>
      <translation>此模型的 {count} 层并非都有注意力。有注意力的层（{layers}）在这里从 0 起编号。其余各层传递状态，既不绘制，也不计入缓存。</translation>
    </message>
    <message>
      <source>Not in this model's vocabulary, and read as the unknown token: {pieces}</source>
      <translation>以下内容不在此模型的词表中，被读作未知词元：{pieces}</translation>
    </message>
    <message>
      <source>Not saved</source>
      <translation>未保存</translation>
    </message>
    <message>
      <source>Nothing carries the source to the decoder any more, so every sentence gets this same output. The loss goes from {loss_before} to {loss_after}.</source>
      <translation>原文再也传不到解码器，所以任何句子都得到同一个输出。损失从 {loss_before} 变为 {loss_after}。</translation>
    </message>
    <message>
      <source>Nothing has been written yet, so the decoder begins by reading “{token}”.</source>
      <translation>还没有写出任何内容，所以解码器先读入“{token}”。</translation>
    </message>
    <message>
      <source>Nothing is changed yet.</source>
      <translation>还没有任何改动。</translation>
    </message>
    <message>
      <source>Nothing is changed yet. Once something is, the new output appears under this one.</source>
      <translation>还没有任何改动。改动之后，新的输出会显示在这一行下面。</translation>
    </message>
    <message>
      <source>Nothing speaks much for {outcome}, and “{worst}” most against; the {side} has {share} of the evidence.</source>
      <translation>没有什么明显支持{outcome}，最反对的是“{worst}”；{side}占证据的 {share}。</translation>
    </message>
    <message>
      <source>Numbers</source>
      <translation>数值类型</translation>
    </message>
    <message>
      <source>Numbers: {unit}</source>
      <translation>数字：{unit}</translation>
    </message>
    <message>
      <source>Occlusion</source>
      <translation>遮挡</translation>
    </message>
    <message>
      <source>Occlusion blanks one token at a time, so it misses a clue that is given twice; and the model never met blanks.</source>
      <translation>遮挡法每次只抹去一个词元，所以看不出重复给出的线索；而且模型训练时从未见过空白。</translation>
    </message>
    <message>
      <source>Of {total} heads, {list}.</source>
      <translation>{total} 个头中，{list}。</translation>
    </message>
    <message>
      <source>On the left, each row shows which tokens spoke for that step's token, and which against. On the right is where one head looked, which need not be the same.</source>
      <translation>左图每一行显示哪些词元支持这一步的词元，哪些反对。右图是一个头看向的地方，两者未必相同。</translation>
    </message>
    <message>
      <source>On {different:,} it differs and scores alike.</source>
      <translation>另有 {different:,} 句输出不同而得分相同。</translation>
    </message>
    <message>
      <source>One dot product for each key says how well it matches the query.</source>
      <translation>每个键做一次点积，得出它与查询的匹配程度。</translation>
    </message>
    <message>
      <source>One dot product for each of the {size} tokens gives it a score, its logit.</source>
      <translation>对 {size} 个词元各做一次点积，得到各自的分数，即 logit。</translation>
    </message>
    <message>
      <source>One head puts {share:.0%} of its weight on later tokens.</source>
      <translation>有一个头把 {share:.0%} 的权重放在后面的词元上。</translation>
    </message>
    <message>
      <source>One sentence's attention is drawn here, as it goes from flat to sharp.</source>
      <translation>这里会画出一个句子的注意力，看它从平坦变得集中。</translation>
    </message>
    <message>
      <source>One source token on its way through the encoder. All the others take the same steps beside it.</source>
      <translation>一个原文词元正在穿过编码器。其他词元在它旁边经过同样的步骤。</translation>
    </message>
    <message>
      <source>One-line stories, for a GPT</source>
      <translation>一句话故事，训练 GPT</translation>
    </message>
    <message>
      <source>Only one of the two models has this kind of attention.</source>
      <translation>两个模型中只有一个有这种注意力。</translation>
    </message>
    <message>
      <source>Only what the training logged</source>
      <translation>只看训练时的记录</translation>
    </message>
    <message>
      <source>Only “{token}” goes in. The cache stands in for the tokens before it.</source>
      <translation>只输入“{token}”。它前面的词元由缓存代替。</translation>
    </message>
    <message>
      <source>Open</source>
      <translation>打开</translation>
    </message>
    <message>
      <source>Open a checkpoint</source>
      <translation>打开检查点</translation>
    </message>
    <message>
      <source>Open a file of lines</source>
      <translation>打开逐行文本文件</translation>
    </message>
    <message>
      <source>Open a file of pairs</source>
      <translation>打开句对文件</translation>
    </message>
    <message>
      <source>Open a folder…</source>
      <translation>打开文件夹…</translation>
    </message>
    <message>
      <source>Open a lesson</source>
      <translation>打开课程</translation>
    </message>
    <message>
      <source>Open a lesson file…</source>
      <translation>打开课程文件…</translation>
    </message>
    <message>
      <source>Open a run</source>
      <translation>打开运行记录</translation>
    </message>
    <message>
      <source>Open a run…</source>
      <translation>打开运行记录…</translation>
    </message>
    <message>
      <source>Open an adapter or weights…</source>
      <translation>打开适配器或权重…</translation>
    </message>
    <message>
      <source>Open an adapter with its weights…</source>
      <translation>打开适配器及其权重…</translation>
    </message>
    <message>
      <source>Open in Decode</source>
      <translation>在“解码”中打开</translation>
    </message>
    <message>
      <source>Open it</source>
      <translation>打开它</translation>
    </message>
    <message>
      <source>Open the best</source>
      <translation>打开最佳</translation>
    </message>
    <message>
      <source>Open the file of sources</source>
      <translation>打开原文文件</translation>
    </message>
    <message>
      <source>Open the file of targets</source>
      <translation>打开目标句文件</translation>
    </message>
    <message>
      <source>Open this file in a browser to step through it.</source>
      <translation>在浏览器中打开此文件，即可逐步查看。</translation>
    </message>
    <message>
      <source>Original</source>
      <translation>原始</translation>
    </message>
    <message>
      <source>Other weights for {name}…</source>
      <translation>为 {name} 选择其他权重…</translation>
    </message>
    <message>
      <source>Output</source>
      <translation>输出</translation>
    </message>
    <message>
      <source>Outputs checked: {sentences}. Sentences experimented on: {sampled}.</source>
      <translation>已检查 {sentences} 个输出，对 {sampled} 个句子做了实验。</translation>
    </message>
    <message>
      <source>Outputs cut at the step limit, which lowers the scores: {cut:,} of {count:,}. The limit was {limit:,}.</source>
      <translation>有 {cut:,} 个输出（共 {count:,} 个）在步数上限处被截断，得分因此偏低。上限为 {limit:,}。</translation>
    </message>
    <message>
      <source>Outputs end too early.</source>
      <translation>输出过早结束。</translation>
    </message>
    <message>
      <source>Outputs never end.</source>
      <translation>输出永不结束。</translation>
    </message>
    <message>
      <source>Outputs repeat themselves.</source>
      <translation>输出不断重复。</translation>
    </message>
    <message>
      <source>Outputs stutter.</source>
      <translation>输出结巴。</translation>
    </message>
    <message>
      <source>PDF of this step</source>
      <translation>PDF（当前这一步）</translation>
    </message>
    <message>
      <source>PDF with a page for each step</source>
      <translation>PDF（每步一页）</translation>
    </message>
    <message>
      <source>PDF, a card to a page…</source>
      <translation>PDF，每页一张卡片…</translation>
    </message>
    <message>
      <source>PNG image</source>
      <translation>PNG 图片</translation>
    </message>
    <message>
      <source>Padding changes the result.</source>
      <translation>填充改变了结果。</translation>
    </message>
    <message>
      <source>Padding was not checked: the source has no padding token, or no room for one.</source>
      <translation>未检查填充：原文没有填充词元，或没有空间添加。</translation>
    </message>
    <message>
      <source>Pair {number:,} (“{text}…”) has {count:,} tokens; a model takes {limit:,} at most.</source>
      <translation>第 {number:,} 个句对（“{text}…”）有 {count:,} 个词元，而模型最多接受 {limit:,} 个。</translation>
    </message>
    <message>
      <source>Pairs</source>
      <translation>句对</translation>
    </message>
    <message>
      <source>Pairs read: {count:,}, from {sources} to {targets}. The first is “{source}” → “{target}”.</source>
      <translation>已读取 {count:,} 个句对，从 {sources} 到 {targets}。第一对是“{source}” → “{target}”。</translation>
    </message>
    <message>
      <source>Part of the target is not in this model's vocabulary, and was read as the unknown token.</source>
      <translation>目标句的一部分不在这个模型的词表中，已按未知词元读入。</translation>
    </message>
    <message>
      <source>Paths ↑↓</source>
      <translation>路径 ↑↓</translation>
    </message>
    <message>
      <source>Pause</source>
      <translation>暂停</translation>
    </message>
    <message>
      <source>Paused.</source>
      <translation>已暂停。</translation>
    </message>
    <message>
      <source>Penalty</source>
      <translation>惩罚</translation>
    </message>
    <message>
      <source>Pick a task and press Start. The loss is drawn here as it falls.</source>
      <translation>选择任务后点击“开始”，这里会画出损失下降的过程。</translation>
    </message>
    <message>
      <source>Pick an adapter</source>
      <translation>选择适配器</translation>
    </message>
    <message>
      <source>Pick an adapter…</source>
      <translation>选择适配器…</translation>
    </message>
    <message>
      <source>Pick the tokenizer's folder…</source>
      <translation>选择分词器的文件夹…</translation>
    </message>
    <message>
      <source>Pick the weights</source>
      <translation>选择权重</translation>
    </message>
    <message>
      <source>Play</source>
      <translation>播放</translation>
    </message>
    <message>
      <source>Point at nothing</source>
      <translation>不指向任何内容</translation>
    </message>
    <message>
      <source>Point at…</source>
      <translation>指向…</translation>
    </message>
    <message>
      <source>Position</source>
      <translation>位置</translation>
    </message>
    <message>
      <source>Positions</source>
      <translation>位置</translation>
    </message>
    <message>
      <source>Positions are mixed elsewhere: by a norm or a mean over the wrong axis, a late mask, or a reshape.</source>
      <translation>各位置在别处被混合了：归一化或求平均用错了轴、掩码加得太晚，或者 reshape 有误。</translation>
    </message>
    <message>
      <source>Positions are never added, or they run along the batch: pe[:x.size(0)] counts tokens only if x is (tokens, batch, width). Check batch_first.</source>
      <translation>没有加入位置，或位置沿批次方向排列：只有 x 的形状是（词元, 批次, 宽度）时，pe[:x.size(0)] 才按词元计数。请检查 batch_first。</translation>
    </message>
    <message>
      <source>Predictions depend on later tokens, though not through the attention that is drawn.</source>
      <translation>预测依赖后面的词元，但不是通过画出的注意力。</translation>
    </message>
    <message>
      <source>Preparing the pairs…</source>
      <translation>正在准备句对…</translation>
    </message>
    <message>
      <source>Present</source>
      <translation>演示</translation>
    </message>
    <message>
      <source>Present  F5</source>
      <translation>演示  F5</translation>
    </message>
    <message>
      <source>Present on</source>
      <translation>演示所用屏幕</translation>
    </message>
    <message>
      <source>Previous card (Page Up)</source>
      <translation>上一张卡片（Page Up）</translation>
    </message>
    <message>
      <source>Prompt</source>
      <translation>提示词</translation>
    </message>
    <message>
      <source>Put the text in the model's chat template, so that it answers instead of continuing.</source>
      <translation>把文本放入模型的对话模板，让它回答而不是续写。</translation>
    </message>
    <message>
      <source>Put this position back</source>
      <translation>放回这个位置</translation>
    </message>
    <message>
      <source>Q and K</source>
      <translation>Q 和 K</translation>
    </message>
    <message>
      <source>Q, normed</source>
      <translation>Q（已归一化）</translation>
    </message>
    <message>
      <source>Q, rotated</source>
      <translation>Q（旋转后）</translation>
    </message>
    <message>
      <source>Q: what each seeks</source>
      <translation>Q：各自在找什么</translation>
    </message>
    <message>
      <source>Query, keys and values</source>
      <translation>查询、键和值</translation>
    </message>
    <message>
      <source>Quit</source>
      <translation>退出</translation>
    </message>
    <message>
      <source>Rare or absent in training: {words}.</source>
      <translation>训练中少见或未见：{words}。</translation>
    </message>
    <message>
      <source>Read in ordinary case.</source>
      <translation>已按常规大小写读入。</translation>
    </message>
    <message>
      <source>Read in simplified characters.</source>
      <translation>已转为简体字读入。</translation>
    </message>
    <message>
      <source>Read {name} as sentences with no targets, one on each line.</source>
      <translation>已把 {name} 读作没有目标句的句子，每行一句。</translation>
    </message>
    <message>
      <source>Reads the whole sentence, once.</source>
      <translation>把整句话读一遍。</translation>
    </message>
    <message>
      <source>Really held: a copy for each beam</source>
      <translation>实际占用：每个束一份</translation>
    </message>
    <message>
      <source>Redo</source>
      <translation>重做</translation>
    </message>
    <message>
      <source>Reload</source>
      <translation>重新加载</translation>
    </message>
    <message>
      <source>Reload the checkpoint</source>
      <translation>重新加载检查点</translation>
    </message>
    <message>
      <source>Remove from my lessons</source>
      <translation>从我的课程中移除</translation>
    </message>
    <message>
      <source>Repetition penalty</source>
      <translation>重复惩罚</translation>
    </message>
    <message>
      <source>Replace it</source>
      <translation>替换</translation>
    </message>
    <message>
      <source>Replacing every source token moved at most {share:.1%} of the probability (sentences: {count}).</source>
      <translation>替换全部原文词元后，概率最多变化 {share:.1%}（句数：{count}）。</translation>
    </message>
    <message>
      <source>Replacing every source token moved no prediction (sentences: {count}).</source>
      <translation>替换全部原文词元后，预测毫无变化（句数：{count}）。</translation>
    </message>
    <message>
      <source>Restart</source>
      <translation>重来</translation>
    </message>
    <message>
      <source>Resume</source>
      <translation>继续</translation>
    </message>
    <message>
      <source>Reverse a string</source>
      <translation>反转字符串</translation>
    </message>
    <message>
      <source>Right-click to switch it off</source>
      <translation>右键单击可关闭它</translation>
    </message>
    <message>
      <source>Rotary positions turn pairs of numbers, so a head can't be {head_width} wide.</source>
      <translation>旋转位置编码成对地旋转数值，所以头的宽度不能是 {head_width}。</translation>
    </message>
    <message>
      <source>Rows</source>
      <translation>行</translation>
    </message>
    <message>
      <source>Rows of attention don't sum to 1.</source>
      <translation>注意力各行之和不为 1。</translation>
    </message>
    <message>
      <source>Run {adapter}</source>
      <translation>运行 {adapter}</translation>
    </message>
    <message>
      <source>Run {adapter} on {weights}</source>
      <translation>用 {weights} 运行 {adapter}</translation>
    </message>
    <message>
      <source>Runs once for each new token. This is step {n}.</source>
      <translation>每个新词元运行一次。现在是第 {n} 步。</translation>
    </message>
    <message>
      <source>Runs once.</source>
      <translation>只运行一次。</translation>
    </message>
    <message>
      <source>S controls  ·  ? keys</source>
      <translation>S 控件  ·  ? 按键</translation>
    </message>
    <message>
      <source>SVG, with real text</source>
      <translation>SVG（保留文字）</translation>
    </message>
    <message>
      <source>Sample</source>
      <translation>采样</translation>
    </message>
    <message>
      <source>Sample 20 times</source>
      <translation>采样 20 次</translation>
    </message>
    <message>
      <source>Sample outputs</source>
      <translation>输出样例</translation>
    </message>
    <message>
      <source>Sampling draws at random, so each seed can give another output. These are twenty draws, with the commonest first.</source>
      <translation>采样是随机的，每个种子都可能给出不同的输出。这里是二十次采样，最常见的排在前面。</translation>
    </message>
    <message>
      <source>Save it as UTF-8 text (in a spreadsheet: CSV UTF-8).</source>
      <translation>请把它保存为 UTF-8 文本（在电子表格中选 CSV UTF-8）。</translation>
    </message>
    <message>
      <source>Save the checkpoint as a new folder</source>
      <translation>把检查点保存为新文件夹</translation>
    </message>
    <message>
      <source>Save the run</source>
      <translation>保存运行记录</translation>
    </message>
    <message>
      <source>Save the run…</source>
      <translation>保存运行记录…</translation>
    </message>
    <message>
      <source>Saved</source>
      <translation>已保存</translation>
    </message>
    <message>
      <source>Saved runs</source>
      <translation>运行记录</translation>
    </message>
    <message>
      <source>Saved {path}.</source>
      <translation>已保存 {path}。</translation>
    </message>
    <message>
      <source>Saved {path}. The heatmaps of {count:,} steps didn't fit, and will need the checkpoint.</source>
      <translation>已保存 {path}。有 {count:,} 步的热力图放不下，查看它们需要检查点。</translation>
    </message>
    <message>
      <source>Save…</source>
      <translation>保存…</translation>
    </message>
    <message>
      <source>Saving {name}…</source>
      <translation>正在保存 {name}…</translation>
    </message>
    <message>
      <source>Score on my pairs</source>
      <translation>用我的句对评分</translation>
    </message>
    <message>
      <source>Scores</source>
      <translation>分数</translation>
    </message>
    <message>
      <source>Scores need pairs of a source and its target, and these are single sentences.</source>
      <translation>评分需要源句与目标成对的数据，而这些只是单句。</translation>
    </message>
    <message>
      <source>Scoring…</source>
      <translation>正在评分…</translation>
    </message>
    <message>
      <source>Search tree</source>
      <translation>搜索树</translation>
    </message>
    <message>
      <source>Second pair</source>
      <translation>第二个句对</translation>
    </message>
    <message>
      <source>Seed</source>
      <translation>种子</translation>
    </message>
    <message>
      <source>Self</source>
      <translation>自身</translation>
    </message>
    <message>
      <source>Self-attention</source>
      <translation>自注意力</translation>
    </message>
    <message>
      <source>Self-attention looks at later tokens: the causal mask is missing or wrong.</source>
      <translation>自注意力看到了后面的词元：因果掩码缺失或有误。</translation>
    </message>
    <message>
      <source>Self: 1 position, {size}, growing</source>
      <translation>自注意力：1 个位置，{size}，不断增长</translation>
    </message>
    <message>
      <source>Self: {count} kept, {size}</source>
      <translation>自注意力：保留 {count} 个，{size}</translation>
    </message>
    <message>
      <source>Self: {count} positions, {size} × {beams} beams</source>
      <translation>自注意力：{count} 个位置，{size} × {beams} 束</translation>
    </message>
    <message>
      <source>Self: {count} positions, {size}, growing</source>
      <translation>自注意力：{count} 个位置，{size}，不断增长</translation>
    </message>
    <message>
      <source>Self: {size} × {beams} beams</source>
      <translation>自注意力：{size} × {beams} 束</translation>
    </message>
    <message>
      <source>Self: {size}, growing</source>
      <translation>自注意力：{size}，不断增长</translation>
    </message>
    <message>
      <source>Self: {size}, limited</source>
      <translation>自注意力：{size}，受限</translation>
    </message>
    <message>
      <source>Sentence and next token</source>
      <translation>句子和下一个词元</translation>
    </message>
    <message>
      <source>Sentence {number:,}: {error}</source>
      <translation>第 {number:,} 句：{error}</translation>
    </message>
    <message>
      <source>Sentences</source>
      <translation>句子</translation>
    </message>
    <message>
      <source>Sentences left out: {count:,}. The first is number {number:,}: {reason}</source>
      <translation>略过了 {count:,} 个句子。其中第一个是第 {number:,} 句：{reason}</translation>
    </message>
    <message>
      <source>Sentences of different lengths are padded to fit one batch. Hatched cells are what each mask hides from attention.</source>
      <translation>长短不同的句子要填充到一样长，才能放进同一批。画斜线的格子就是各个掩码对注意力隐藏的部分。</translation>
    </message>
    <message>
      <source>Sentences that changed</source>
      <translation>有变化的句子</translation>
    </message>
    <message>
      <source>Set the app up as the class should see it, and press “Add this view to my lesson”.</source>
      <translation>把应用设置成要给学生看的样子，再按“把此视图加入我的课程”。</translation>
    </message>
    <message>
      <source>Set the app up, add the view as a card, and type what to say.</source>
      <translation>设置好应用，把视图添加为卡片，再写下要讲的话。</translation>
    </message>
    <message>
      <source>Several attention maps of the same sentence stand side by side. Compare where their dark cells lie, to see how the heads divide the work.</source>
      <translation>同一个句子的几张注意力图并排放在一起。比较深色格子的位置，就能看出各个头怎样分工。</translation>
    </message>
    <message>
      <source>Several maps side by side</source>
      <translation>并排显示多张图</translation>
    </message>
    <message>
      <source>Shift+Enter starts a new line</source>
      <translation>Shift+Enter 换行</translation>
    </message>
    <message>
      <source>Show each stretch of the chat template's tokens as one, with their weights added up.</source>
      <translation>把对话模板的每段词元合为一个显示，权重相加。</translation>
    </message>
    <message>
      <source>Show later steps too</source>
      <translation>也显示后面的步</translation>
    </message>
    <message>
      <source>Show the other cards again (Esc)</source>
      <translation>重新显示其他卡片（Esc）</translation>
    </message>
    <message>
      <source>Show the whole output, whatever the step</source>
      <translation>显示完整输出，不论当前在哪一步</translation>
    </message>
    <message>
      <source>Show this token to cross-attention</source>
      <translation>让交叉注意力看到这个词元</translation>
    </message>
    <message>
      <source>Single: {heads} heads share 1</source>
      <translation>单套：{heads} 个头共用 1 套</translation>
    </message>
    <message>
      <source>Size in pixels</source>
      <translation>像素尺寸</translation>
    </message>
    <message>
      <source>Skipped line {first} of {name} as a title: “{text}”.</source>
      <translation>已把 {name} 的第 {first} 行当作标题跳过：“{text}”。</translation>
    </message>
    <message>
      <source>Skipped line {line} of {name} as a header: “{text}”.</source>
      <translation>已把 {name} 的第 {line} 行当作表头跳过：“{text}”。</translation>
    </message>
    <message>
      <source>Snapshot</source>
      <translation>快照</translation>
    </message>
    <message>
      <source>Softmax</source>
      <translation>Softmax</translation>
    </message>
    <message>
      <source>Softmax turns each row of scores into weights that are positive and add up to 1.</source>
      <translation>softmax 把每一行分数变成权重，它们都是正数，加起来等于 1。</translation>
    </message>
    <message>
      <source>Softmax turns the logits into probabilities that sum to 1. This is all that the model gives.</source>
      <translation>softmax 把 logits 变成总和为 1 的概率。模型给出的只有这些。</translation>
    </message>
    <message>
      <source>Softmax turns the scores into weights that are positive and sum to 1.</source>
      <translation>softmax 把分数变成权重，权重均为正，总和为 1。</translation>
    </message>
    <message>
      <source>Some layers have a sliding window, and have dropped the outlined tokens. The others keep them all.</source>
      <translation>有些层带滑动窗口，已丢弃只画边框的词元；其余的层全部保留。</translation>
    </message>
    <message>
      <source>Some weights are not finite.</source>
      <translation>有些权重不是有限数。</translation>
    </message>
    <message>
      <source>Something went wrong inside attnscope: {error}. Your run is as it was.</source>
      <translation>attnscope 内部出错：{error}。当前的运行结果不受影响。</translation>
    </message>
    <message>
      <source>Sound</source>
      <translation>正常的</translation>
    </message>
    <message>
      <source>Source</source>
      <translation>原文</translation>
    </message>
    <message>
      <source>Source and output</source>
      <translation>原文与输出</translation>
    </message>
    <message>
      <source>Source padding: cross-attention</source>
      <translation>原文的填充：交叉注意力</translation>
    </message>
    <message>
      <source>Source positions count from 0.</source>
      <translation>原文位置从 0 算起。</translation>
    </message>
    <message>
      <source>Source sentence</source>
      <translation>原文句子</translation>
    </message>
    <message>
      <source>Space</source>
      <translation>空格</translation>
    </message>
    <message>
      <source>Speed</source>
      <translation>速度</translation>
    </message>
    <message>
      <source>Stage</source>
      <translation>阶段</translation>
    </message>
    <message>
      <source>Stage of training</source>
      <translation>所处的训练阶段</translation>
    </message>
    <message>
      <source>Start</source>
      <translation>开始</translation>
    </message>
    <message>
      <source>Start again</source>
      <translation>重新开始</translation>
    </message>
    <message>
      <source>Start here</source>
      <translation>从这里开始</translation>
    </message>
    <message>
      <source>Step</source>
      <translation>步骤</translation>
    </message>
    <message>
      <source>Step 1 computes the keys and values of “{read}”, one pair for each head of each layer.</source>
      <translation>第 1 步计算“{read}”的键和值，每层的每个头各有一对。</translation>
    </message>
    <message>
      <source>Step table</source>
      <translation>步骤表</translation>
    </message>
    <message>
      <source>Step {n}</source>
      <translation>第 {n} 步</translation>
    </message>
    <message>
      <source>Step {n} of {count}</source>
      <translation>第 {n} 步，共 {count} 步</translation>
    </message>
    <message>
      <source>Step {n} of {count} (failed)</source>
      <translation>第 {n} 步，共 {count} 步（失败）</translation>
    </message>
    <message>
      <source>Step {n} of {count} (limit)</source>
      <translation>第 {n} / {count} 步（上限）</translation>
    </message>
    <message>
      <source>Step {step} adds the keys and values of “{read}”, {added}. The decoder's own past now takes {size}.</source>
      <translation>第 {step} 步加入“{read}”的键和值，共 {added}。解码器自己的过去现在占 {size}。</translation>
    </message>
    <message>
      <source>Step {step} computes the keys and values of “{read}” alone, and reads {old} from the cache. Without one it would compute all {all} again.</source>
      <translation>第 {step} 步只计算“{read}”的键和值，另外 {old} 个从缓存读取。没有缓存，就得把 {all} 个全部重算。</translation>
    </message>
    <message>
      <source>Step {step}: the decoder reads “{read}”, and gives NaN instead of probabilities.</source>
      <translation>第 {step} 步：解码器读入“{read}”，给出的是 NaN 而不是概率。</translation>
    </message>
    <message>
      <source>Step {step}: the decoder reads “{read}”, and {looks}. What comes next?</source>
      <translation>第 {step} 步：解码器读入“{read}”，{looks}。接下来是什么？</translation>
    </message>
    <message>
      <source>Step {step}: the decoder reads “{read}”, {looks}, and {outcome}.</source>
      <translation>第 {step} 步：解码器读入“{read}”，{looks}，{outcome}。</translation>
    </message>
    <message>
      <source>Step {step}: the decoder reads “{read}”. What comes next?</source>
      <translation>第 {step} 步：解码器读入“{read}”。接下来是什么？</translation>
    </message>
    <message>
      <source>Step {step}: {kept} beginnings are kept, and {pruned} pruned. A path turns grey once nothing grows from it.</source>
      <translation>第 {step} 步：保留 {kept} 个开头，剪掉 {pruned} 个。一条路径不再生长时就会变灰。</translation>
    </message>
    <message>
      <source>Step {step}: “{read}” on its way through the decoder, one operation at a time.</source>
      <translation>第 {step} 步：“{read}”正在穿过解码器，一次看一个运算。</translation>
    </message>
    <message>
      <source>Step →</source>
      <translation>下一步 →</translation>
    </message>
    <message>
      <source>Stop scoring</source>
      <translation>停止评分</translation>
    </message>
    <message>
      <source>Stretch colours to the largest weight</source>
      <translation>按最大权重拉伸色阶</translation>
    </message>
    <message>
      <source>Summary</source>
      <translation>简介</translation>
    </message>
    <message>
      <source>Swap the two languages</source>
      <translation>交换两种语言</translation>
    </message>
    <message>
      <source>Switch off heads</source>
      <translation>关闭注意力头</translation>
    </message>
    <message>
      <source>Switch this head off</source>
      <translation>关闭这个头</translation>
    </message>
    <message>
      <source>Switch this head on</source>
      <translation>开启这个头</translation>
    </message>
    <message>
      <source>Switch this layer's heads off</source>
      <translation>关闭这一层的所有头</translation>
    </message>
    <message>
      <source>Switch this layer's heads on</source>
      <translation>开启这一层的所有头</translation>
    </message>
    <message>
      <source>Take something away</source>
      <translation>拿掉一部分</translation>
    </message>
    <message>
      <source>Take the first lesson</source>
      <translation>开始第一课</translation>
    </message>
    <message>
      <source>Take “{token}” instead</source>
      <translation>改选“{token}”</translation>
    </message>
    <message>
      <source>Taking the gradient of the adapter's forward</source>
      <translation>对适配器的 forward 求梯度</translation>
    </message>
    <message>
      <source>Target</source>
      <translation>目标</translation>
    </message>
    <message>
      <source>Target padding</source>
      <translation>目标的填充</translation>
    </message>
    <message>
      <source>Targets had no end token in training, its id is wrong, or the model has not learned it yet.</source>
      <translation>训练时目标句没有结束词元、其编号有误，或者模型还没有学会它。</translation>
    </message>
    <message>
      <source>Targets that count for BLEU and chrF only: {count:,}. The first is number {number:,}: {reason}</source>
      <translation>有 {count:,} 个目标句只计入 BLEU 和 chrF。其中第一个是第 {number:,} 句：{reason}</translation>
    </message>
    <message>
      <source>Task</source>
      <translation>任务</translation>
    </message>
    <message>
      <source>Temperature</source>
      <translation>温度</translation>
    </message>
    <message>
      <source>Tensors that hold NaN or infinity: {count} of {total}. The first is {name}.</source>
      <translation>{total} 个张量中有 {count} 个含 NaN 或无穷大。第一个是 {name}。</translation>
    </message>
    <message>
      <source>Text</source>
      <translation>文字</translation>
    </message>
    <message>
      <source>That GIF would be too large. Choose a smaller size, or a PDF.</source>
      <translation>这个 GIF 会太大。请缩小尺寸，或改用 PDF。</translation>
    </message>
    <message>
      <source>That is not a valid recipe: {error}</source>
      <translation>训练配方无效：{error}</translation>
    </message>
    <message>
      <source>That model would have {count:,} parameters; the limit is {limit:,}.</source>
      <translation>这个模型将有 {count:,} 个参数，而上限是 {limit:,}。</translation>
    </message>
    <message>
      <source>That page would be larger than 200 MiB. Use fewer steps, or a shorter text.</source>
      <translation>这个网页会超过 200 MiB。请减少步数或缩短文本。</translation>
    </message>
    <message>
      <source>The CPU will do</source>
      <translation>用 CPU 即可</translation>
    </message>
    <message>
      <source>The GPU failed: {reason}</source>
      <translation>GPU 出错：{reason}</translation>
    </message>
    <message>
      <source>The GPU ran out of memory.</source>
      <translation>GPU 显存不足。</translation>
    </message>
    <message>
      <source>The Hugging Face id of the model that this one was trained from.</source>
      <translation>此模型所基于的模型在 Hugging Face 上的名称。</translation>
    </message>
    <message>
      <source>The adapter's detokenize</source>
      <translation>运行适配器的 detokenize 时</translation>
    </message>
    <message>
      <source>The adapter's detokenize must give a string, not {type}.</source>
      <translation>适配器的 detokenize 必须返回字符串，而不是 {type}。</translation>
    </message>
    <message>
      <source>The adapter's encode leaves out what the training code added. Make it give the same ids.</source>
      <translation>适配器的 encode 漏掉了训练代码所加的词元。请让它给出相同的 id。</translation>
    </message>
    <message>
      <source>The adapter's encode_target gave no tokens for this target.</source>
      <translation>适配器的 encode_target 没有为这个目标给出任何词元。</translation>
    </message>
    <message>
      <source>The adapter's forward gave {rows} rows of {scores} scores for {target} target tokens. It must give (1, T, V).</source>
      <translation>对于 {target} 个目标词元，适配器的 forward 给出了 {rows} 行、每行 {scores} 个分数。它必须给出 (1, T, V)。</translation>
    </message>
    <message>
      <source>The adapter's forward must give scores for every target position, (1, {length}, V) here, but gave {gave}.</source>
      <translation>适配器的 forward 必须为每个目标位置给出分数，此处应为 (1, {length}, V)，实际却是 {gave}。</translation>
    </message>
    <message>
      <source>The adapter's {function}</source>
      <translation>运行适配器的 {function} 时</translation>
    </message>
    <message>
      <source>The adapter's {function} gave the id {id}, but the {side} has {count:,} tokens.</source>
      <translation>适配器的 {function} 给出了编号 {id}，但{side}词表只有 {count:,} 个词元。</translation>
    </message>
    <message>
      <source>The adapter's {function} must give a list of ids, not {given!r:.60}.</source>
      <translation>适配器的 {function} 必须返回编号列表，而不是 {given!r:.60}。</translation>
    </message>
    <message>
      <source>The app no longer shows this card.</source>
      <translation>应用显示的已不是这张卡片。</translation>
    </message>
    <message>
      <source>The attention weights are changed after the softmax. Those that multiply the values are drawn.</source>
      <translation>注意力权重在 softmax 之后又被改动。画出的是与值相乘的那一份。</translation>
    </message>
    <message>
      <source>The attention weights multiply more than one set of values. Switching off a head zeroes only the first product.</source>
      <translation>注意力权重与不止一组值相乘。关闭一个头只会把第一个乘积置为 0。</translation>
    </message>
    <message>
      <source>The beams' caches</source>
      <translation>各个束的缓存</translation>
    </message>
    <message>
      <source>The best single head is {head}, with {head_share}.</source>
      <translation>作用最大的单个头是{head}，达到 {head_share}。</translation>
    </message>
    <message>
      <source>The cache holds {size} for this cell, and these are made from what it holds.</source>
      <translation>缓存为这一格存了 {size}，下面的数由所存的内容算出。</translation>
    </message>
    <message>
      <source>The cache still has every token, so this step can look at them all. Each new one takes more memory.</source>
      <translation>缓存里还留着每个词元，所以这一步都能看到。每多一个词元，就多占一些内存。</translation>
    </message>
    <message>
      <source>The cache's size is a product of seven numbers. Heads that share keys and values shrink one of them, and a sliding window another.</source>
      <translation>缓存的大小是七个数的乘积。让几个头共用键和值能减小其中一个，滑动窗口能减小另一个。</translation>
    </message>
    <message>
      <source>The chat template of {name} failed: {reason}. Turn chat off to give the text as it is.</source>
      <translation>{name} 的对话模板出错：{reason}。关闭对话即可按原样输入文本。</translation>
    </message>
    <message>
      <source>The chat template's tokens at positions {first} to {last}: weight {weight} in all</source>
      <translation>位置 {first} 到 {last} 的对话模板词元：权重合计 {weight}</translation>
    </message>
    <message>
      <source>The checkpoint</source>
      <translation>检查点概况</translation>
    </message>
    <message>
      <source>The checkpoint {name} here is not the one that made this run, so the run is shown without it.</source>
      <translation>这里的检查点 {name} 不是生成这份运行记录的那一个，因此显示时不使用它。</translation>
    </message>
    <message>
      <source>The checkpoint {name} is not at hand, so the views that need its weights are unavailable.</source>
      <translation>找不到检查点 {name}，需要其权重的视图无法使用。</translation>
    </message>
    <message>
      <source>The chosen token is the next step's input.</source>
      <translation>选中的词元就是下一步的输入。</translation>
    </message>
    <message>
      <source>The chrF of A's output, less that of B's</source>
      <translation>A 的输出的 chrF 减去 B 的</translation>
    </message>
    <message>
      <source>The config.json of {name} has no model_type, so it isn't a model that attnscope knows.</source>
      <translation>{name} 的 config.json 没有 model_type，所以不是 attnscope 认识的模型。</translation>
    </message>
    <message>
      <source>The cross part comes on top.</source>
      <translation>交叉部分另计。</translation>
    </message>
    <message>
      <source>The decoder has no positions, so only its causal mask hints at the order of its tokens.</source>
      <translation>解码器没有位置信息，只有因果掩码能暗示词元的顺序。</translation>
    </message>
    <message>
      <source>The decoder keeps two vectors for each token and layer, so as not to compute them again. Each column is a token: blue ones are added step by step, and orange ones are made once from the source.</source>
      <translation>解码器为每个词元在每一层保存两个向量，免得重算。每一列是一个词元：蓝色的逐步增加，橙色的由原文一次算出。</translation>
    </message>
    <message>
      <source>The decoder reads “{read}”, looks back at all that came before, and writes “{token}”.</source>
      <translation>解码器读入“{read}”，回看前面的全部内容，写出“{token}”。</translation>
    </message>
    <message>
      <source>The decoder reads “{read}”, looks back at its own words and across at the source, and writes “{token}”.</source>
      <translation>解码器读入“{read}”，回看自己写过的词，再看看原文，写出“{token}”。</translation>
    </message>
    <message>
      <source>The decoder sees the future, because a softmax runs over the wrong axis.</source>
      <translation>解码器能看到未来，因为 softmax 用错了轴。</translation>
    </message>
    <message>
      <source>The decoder sees the future, though not through its self-attention weights.</source>
      <translation>解码器能看到未来，但不是通过自注意力的权重。</translation>
    </message>
    <message>
      <source>The decoder sees the future: it masks with 0 instead of −∞.</source>
      <translation>解码器能看到未来：掩码用的是 0 而不是 −∞。</translation>
    </message>
    <message>
      <source>The decoder sees the future: its causal mask is inverted.</source>
      <translation>解码器能看到未来：因果掩码颠倒了。</translation>
    </message>
    <message>
      <source>The decoder sees the future: its causal mask is missing.</source>
      <translation>解码器能看到未来：缺少因果掩码。</translation>
    </message>
    <message>
      <source>The decoder sees the future: its causal mask is off by one.</source>
      <translation>解码器能看到未来：因果掩码错开了一位。</translation>
    </message>
    <message>
      <source>The decoder's causal mask, or is_causal=True, reaches this attention too. Give it only the source's padding mask.</source>
      <translation>解码器的因果掩码或 is_causal=True 也传到了这个注意力。这里只应给原文的填充掩码。</translation>
    </message>
    <message>
      <source>The encoder and cross-attention have a causal mask, which hides part of the source.</source>
      <translation>编码器和交叉注意力都带有因果掩码，遮住了部分原文。</translation>
    </message>
    <message>
      <source>The encoder has a causal mask, so source tokens can't all see each other.</source>
      <translation>编码器带有因果掩码，原文词元无法全部互相看到。</translation>
    </message>
    <message>
      <source>The encoder has many attention maps, called heads: a few in each layer. Each small picture is one, and where there are too many, one cell shows the token that it weighs most.</source>
      <translation>编码器有许多张注意力图，叫作头，每层有几个。每张小图是一个头；头太多时，用一个格子表示它最看重的词元。</translation>
    </message>
    <message>
      <source>The encoder reads the source once, and then each token rises through the decoder's layers to predict the next. Tints show which tokens each layer draws on.</source>
      <translation>编码器把原文读一遍，之后每个词元向上穿过解码器的各层，预测下一个词元。颜色的深浅表示每一层取用了哪些词元。</translation>
    </message>
    <message>
      <source>The encoder weighs the padding. Give each of its layers the source's padding mask.</source>
      <translation>编码器给填充分配了权重。请把原文的填充掩码传给它的每一层。</translation>
    </message>
    <message>
      <source>The feed-forward part works on this token alone. First it widens the vector.</source>
      <translation>前馈网络只处理这一个词元。它先把向量加宽。</translation>
    </message>
    <message>
      <source>The finished maps. Pick one to see it large.</source>
      <translation>完整的注意力图。选一张即可放大查看。</translation>
    </message>
    <message>
      <source>The formula</source>
      <translation>公式</translation>
    </message>
    <message>
      <source>The head's output is the average of the values, each counted by its weight.</source>
      <translation>这个头的输出是各个值按权重求得的平均。</translation>
    </message>
    <message>
      <source>The hypothesis ends with “{token}”, which is not fed back.</source>
      <translation>这个假设以“{token}”结束，它不再送回输入。</translation>
    </message>
    <message>
      <source>The id picks one row of a learned table. From here on, the token is these {d} numbers.</source>
      <translation>编号从一张学到的表里选出一行。从此，这个词元就是这 {d} 个数。</translation>
    </message>
    <message>
      <source>The keys and values come from a layer that has hardly mixed the source's tokens yet, and that the decoder never learned to read. The loss goes from {loss_before} to {loss_after}.</source>
      <translation>键和值来自几乎还没有混合原文词元的一层，解码器也从没学过怎么读它。损失从 {loss_before} 变为 {loss_after}。</translation>
    </message>
    <message>
      <source>The keys and values of “{token}”, in each layer</source>
      <translation>“{token}”在各层的键和值</translation>
    </message>
    <message>
      <source>The labels were not shifted in training: feed target[:-1] and score against target[1:]. An untrained model whose output layer is its embedding can do this too.</source>
      <translation>训练时标签没有移位：应输入 target[:-1]，并以 target[1:] 计算损失。输出层与嵌入共用权重的未训练模型也会这样。</translation>
    </message>
    <message>
      <source>The language of the output</source>
      <translation>输出的语言</translation>
    </message>
    <message>
      <source>The language of the source</source>
      <translation>原文的语言</translation>
    </message>
    <message>
      <source>The layers of {kind} attention have different numbers of heads ({list}), and attnscope draws only layers that are alike.</source>
      <translation>{kind}注意力各层的头数不同（{list}），而 attnscope 只能画出结构相同的层。</translation>
    </message>
    <message>
      <source>The lesson can't be saved: {error} It stays open, and Export can put it elsewhere.</source>
      <translation>无法保存课程：{error} 课程仍然打开，可用“导出”存到别处。</translation>
    </message>
    <message>
      <source>The lesson is removed. Its file is kept as {path}.</source>
      <translation>课程已移除。它的文件保留为 {path}。</translation>
    </message>
    <message>
      <source>The lesson would be larger than 1 MiB, which is the limit.</source>
      <translation>课程会超过 1 MiB 的上限。</translation>
    </message>
    <message>
      <source>The lesson's cards</source>
      <translation>课程的卡片</translation>
    </message>
    <message>
      <source>The likeliest next tokens. Click to see how the last vector becomes these probabilities.</source>
      <translation>最有可能的下一个词元。点击查看最后的向量怎样变成这些概率。</translation>
    </message>
    <message>
      <source>The line “{text}…” has {count:,} tokens; a model takes {limit:,} at most. Split it.</source>
      <translation>“{text}…”这一行有 {count:,} 个词元；模型最多接受 {limit:,} 个。请把它拆开。</translation>
    </message>
    <message>
      <source>The load() of {name}</source>
      <translation>运行 {name} 的 load() 时</translation>
    </message>
    <message>
      <source>The load() of {name} must return an Adapter, not {type}.</source>
      <translation>{name} 的 load() 必须返回 Adapter，而不是 {type}。</translation>
    </message>
    <message>
      <source>The load() of {name} needs --weights FILE.</source>
      <translation>{name} 的 load() 需要 --weights FILE。</translation>
    </message>
    <message>
      <source>The load() of {name} takes no weights file. Write it as load(weights).</source>
      <translation>{name} 的 load() 不接受权重文件。请写成 load(weights)。</translation>
    </message>
    <message>
      <source>The loss added by switching the head off, in nats a token.</source>
      <translation>关闭这个头所增加的损失，单位为奈特每词元。</translation>
    </message>
    <message>
      <source>The loss became NaN at step {failed:,}. The last good weights, from step {step:,}, are kept. Try a lower learning rate.</source>
      <translation>损失在第 {failed:,} 步变成了 NaN。已保留第 {step:,} 步最后一份正常的权重。请试试更低的学习率。</translation>
    </message>
    <message>
      <source>The loss goes from {loss_before} to {loss_after}.</source>
      <translation>损失从 {loss_before} 变为 {loss_after}。</translation>
    </message>
    <message>
      <source>The loss is the model's surprise at the right token, and training tries to lower it. A low loss alone proves little, so check the outputs too.</source>
      <translation>损失是模型对正确词元的意外程度，训练就是要让它变小。光是损失低还说明不了什么，也要看看输出。</translation>
    </message>
    <message>
      <source>The maps differ in length: {first} against {second} tokens.</source>
      <translation>两张图的长度不同：分别为 {first} 和 {second} 个词元。</translation>
    </message>
    <message>
      <source>The mask hides the tokens that have left the cache.</source>
      <translation>已离开缓存的词元被掩码遮住。</translation>
    </message>
    <message>
      <source>The mask upside down</source>
      <translation>掩码上下颠倒</translation>
    </message>
    <message>
      <source>The mean loss is {loss}. One masked pass and {count} separate steps give the same probabilities.</source>
      <translation>平均损失是 {loss}。带掩码的一次计算与分开的 {count} 步给出相同的概率。</translation>
    </message>
    <message>
      <source>The mean loss is {loss}. One pass and {count} separate steps differ by up to {difference}, because the pass sees the future.</source>
      <translation>平均损失为 {loss}。一次算完与分 {count} 步计算最多相差 {difference}，因为一次算完时能看到未来。</translation>
    </message>
    <message>
      <source>The mean loss is {loss}. One pass and {count} separate steps differ by up to {difference}.</source>
      <translation>平均损失是 {loss}。一次计算与分开的 {count} 步最多相差 {difference}。</translation>
    </message>
    <message>
      <source>The mean weight on start and end tokens, or a prompt's first token.</source>
      <translation>放在起始、结束词元或提示词首个词元上的平均权重。</translation>
    </message>
    <message>
      <source>The mean weight on the token before the one being read.</source>
      <translation>放在当前读入词元的前一个词元上的平均权重。</translation>
    </message>
    <message>
      <source>The mean weight on the token being read.</source>
      <translation>放在当前读入词元上的平均权重。</translation>
    </message>
    <message>
      <source>The measure must be one of {list}.</source>
      <translation>指标必须是 {list} 之一。</translation>
    </message>
    <message>
      <source>The model</source>
      <translation>整个模型</translation>
    </message>
    <message>
      <source>The model computes numbers that are not finite.</source>
      <translation>模型算出了非有限数。</translation>
    </message>
    <message>
      <source>The model does as well without it: the loss moves by {highest:g} or less.</source>
      <translation>没有它，模型表现也一样：损失的变化不超过 {highest:g}。</translation>
    </message>
    <message>
      <source>The model draws random numbers as it runs. Every pass here uses the same seed.</source>
      <translation>模型运行时会抽取随机数。这里每次前向计算都使用同一个种子。</translation>
    </message>
    <message>
      <source>The model ended at once, so the output is empty. A minimum number of steps makes it go on.</source>
      <translation>模型一开始就结束了，所以输出为空。设置最少步数可以让它继续。</translation>
    </message>
    <message>
      <source>The model gave NaN instead of probabilities at step {step}. Its weights are damaged, or it diverged.</source>
      <translation>模型在第 {step} 步给出的是 NaN 而不是概率。它的权重已损坏，或者训练发散了。</translation>
    </message>
    <message>
      <source>The model gives NaN here, so there is no evidence to show.</source>
      <translation>模型在这里给出 NaN，所以没有证据可以显示。</translation>
    </message>
    <message>
      <source>The model gives different outputs for the same input, even with dropout off and torch's seed fixed, so its attention calls can't be told apart. Does forward keep a cache, or other state, between calls?</source>
      <translation>即使关闭 dropout 并固定 torch 的种子，模型对相同输入仍给出不同输出，因此无法区分各次注意力调用。forward 是否在两次调用之间保留了缓存或其他状态？</translation>
    </message>
    <message>
      <source>The model gives every token that it knows a probability of coming next. These are the likeliest, and the dark bar is the one that was taken.</source>
      <translation>模型给它认识的每个词元一个“接下来出现”的概率。这里是最有可能的几个，深色的那一条被选中了。</translation>
    </message>
    <message>
      <source>The model has many cross-attention maps, called heads: a few in each layer. Each small picture is one, and where there are too many, one cell shows the token that it weighs most.</source>
      <translation>模型有许多张交叉注意力图，叫作头，每层有几个。每张小图是一个头；头太多时，用一个格子表示它最看重的词元。</translation>
    </message>
    <message>
      <source>The model has many self-attention maps, called heads: a few in each layer. Each small picture is one, and where there are too many, one cell shows the token that it weighs most.</source>
      <translation>模型有许多张自注意力图，叫作头，每层有几个。每张小图是一个头；头太多时，用一个格子表示它最看重的词元。</translation>
    </message>
    <message>
      <source>The model has no positions, so it reads the source as a bag of words.</source>
      <translation>模型没有位置信息，只把原文当作一袋无序的词。</translation>
    </message>
    <message>
      <source>The model has token ids 0 to {last}, and not {id}.</source>
      <translation>模型的词元编号是 0 到 {last}，没有 {id}。</translation>
    </message>
    <message>
      <source>The model never trains on these, so they show what it has really learned. A tick marks an output that is exactly right.</source>
      <translation>模型从不用这些样本训练，所以它们能说明模型真正学会了什么。打勾的输出完全正确。</translation>
    </message>
    <message>
      <source>The model predicts the token that it has just read.</source>
      <translation>模型预测的是它刚读入的词元。</translation>
    </message>
    <message>
      <source>The model reads the upper line and writes the lower one, a token at a time. Lines and tints show where it looks as it chooses the green token.</source>
      <translation>模型读上面一行，写下面一行，一次一个词元。连线和颜色表示它在选择绿色词元时看向哪里。</translation>
    </message>
    <message>
      <source>The model scores {scores:,} tokens, but its tokenizer has labels for only {labels:,}. It may be another model's tokenizer.</source>
      <translation>模型为 {scores:,} 个词元打分，但分词器只有 {labels:,} 个词元的名称。这可能是另一个模型的分词器。</translation>
    </message>
    <message>
      <source>The model scores {scores} tokens, but target_vocab has {labels} labels. The rest are shown as ⟨unused⟩. If special tokens were left off the front of the list, every label is the wrong one.</source>
      <translation>模型为 {scores} 个词元打分，但 target_vocab 只有 {labels} 个名称，其余显示为 ⟨unused⟩。如果列表开头漏掉了特殊词元，所有名称都会错位。</translation>
    </message>
    <message>
      <source>The model scores {scores} tokens, but target_vocab has {labels}.</source>
      <translation>模型为 {scores} 个词元打分，而 target_vocab 有 {labels} 个。</translation>
    </message>
    <message>
      <source>The model seems to have been trained with a start token that its input now lacks.</source>
      <translation>模型训练时似乎带有起始词元，而现在的输入没有。</translation>
    </message>
    <message>
      <source>The model seems to have been trained with an end token that its input now lacks.</source>
      <translation>模型训练时似乎带有结束词元，而现在的输入没有。</translation>
    </message>
    <message>
      <source>The model seems to have been trained with start and end tokens that its input now lacks.</source>
      <translation>模型训练时似乎带有起始和结束词元，而现在的输入没有。</translation>
    </message>
    <message>
      <source>The model that you trained is kept in {folder}, and is in the checkpoint menu.</source>
      <translation>你训练的模型已保留在 {folder}，可在检查点菜单中找到。</translation>
    </message>
    <message>
      <source>The model's attention calls change with its input ({first} in one pass, {second} in another), so they can't be told apart. forward must read the whole target at once, with no cache.</source>
      <translation>模型的注意力调用次数随输入变化（一次是 {first}，另一次是 {second}），因此无法区分。forward 必须一次读入整个目标，且不使用缓存。</translation>
    </message>
    <message>
      <source>The model's attention covers {size} positions where it was given {length} tokens, so its rows can't be matched to them. forward must pass on every token, and must not shift the target.</source>
      <translation>输入了 {length} 个词元，模型的注意力却覆盖 {size} 个位置，各行无法与词元对应。forward 必须传入每一个词元，且不能对目标移位。</translation>
    </message>
    <message>
      <source>The model's attention has {keys} keys for {count} {side} tokens, and there is no telling which of them are the tokens. If forward pads its input, leave the padding out.</source>
      <translation>对于 {count} 个{side}词元，模型的注意力有 {keys} 个键，无法判断哪些对应词元。如果 forward 对输入做了填充，请去掉填充。</translation>
    </message>
    <message>
      <source>The model's output holds NaN.</source>
      <translation>模型的输出含有 NaN。</translation>
    </message>
    <message>
      <source>The model's outputs appear here, beside the right ones.</source>
      <translation>模型的输出会显示在这里，与正确答案并列。</translation>
    </message>
    <message>
      <source>The model's own settings: {list}</source>
      <translation>模型自带的设置：{list}</translation>
    </message>
    <message>
      <source>The model's own sliding window has dropped it</source>
      <translation>模型自己的滑动窗口已把它丢弃</translation>
    </message>
    <message>
      <source>The models differ in shape: {first} against {second} layers × heads.</source>
      <translation>两个模型的规模不同：层数 × 头数分别为 {first} 和 {second}。</translation>
    </message>
    <message>
      <source>The module was left in training mode, with dropout on. It runs in evaluation mode here.</source>
      <translation>模块仍处于训练模式，dropout 是开启的。这里以评估模式运行它。</translation>
    </message>
    <message>
      <source>The newest token has no future, so the mask hides nothing from it.</source>
      <translation>最新的词元后面还没有内容，所以掩码没有对它遮住什么。</translation>
    </message>
    <message>
      <source>The next step failed, so the run ends here.</source>
      <translation>下一步失败了，运行到此结束。</translation>
    </message>
    <message>
      <source>The next token</source>
      <translation>下一个词元</translation>
    </message>
    <message>
      <source>The number of heads changes with the length of the sentence, so the model is treating positions as a batch. Check batch_first, and whether it wants ids as (1, T) or (T, 1).</source>
      <translation>头数随句子长度变化，说明模型把位置当成了批次。请检查 batch_first，以及它需要的编号形状是 (1, T) 还是 (T, 1)。</translation>
    </message>
    <message>
      <source>The one token that this step reads.</source>
      <translation>这一步读入的唯一一个词元。</translation>
    </message>
    <message>
      <source>The other sentence</source>
      <translation>另一个句子</translation>
    </message>
    <message>
      <source>The output as text</source>
      <translation>输出的文本</translation>
    </message>
    <message>
      <source>The output doesn't depend on the source.</source>
      <translation>输出与原文无关。</translation>
    </message>
    <message>
      <source>The output stays the same, and its loss goes from {loss_before} to {loss_after}.</source>
      <translation>输出不变，其损失从 {loss_before} 变为 {loss_after}。</translation>
    </message>
    <message>
      <source>The outputs part at step {step}.</source>
      <translation>两个输出在第 {step} 步出现分歧。</translation>
    </message>
    <message>
      <source>The parameter {name} holds NaN or infinity.</source>
      <translation>参数 {name} 含有 NaN 或无穷大。</translation>
    </message>
    <message>
      <source>The past is hidden and the future is open: the weight on earlier tokens goes from {past_before} to {past}. When it generates there is no future, so each token sees only itself. The loss goes from {loss_before} to {loss_after}.</source>
      <translation>过去被遮住，未来却敞开：前面词元上的权重从 {past_before} 变为 {past}。生成时还没有未来，所以每个词元只能看到自己。损失从 {loss_before} 变为 {loss_after}。</translation>
    </message>
    <message>
      <source>The probabilities are the same.</source>
      <translation>两者的概率相同。</translation>
    </message>
    <message>
      <source>The probabilities differ by up to {difference}.</source>
      <translation>两者的概率最多相差 {difference}。</translation>
    </message>
    <message>
      <source>The prompt has {prompt:,} tokens, and this model's own settings stop at {max_length:,} in all. Set max-steps to go further.</source>
      <translation>提示词有 {prompt:,} 个词元，而此模型自带的设置规定总长最多 {max_length:,} 个。设置最多步数（max-steps）即可继续。</translation>
    </message>
    <message>
      <source>The prompt's {all} tokens go through together, and fill the cache in one pass.</source>
      <translation>提示词的 {all} 个词元一起通过模型，一次就填入缓存。</translation>
    </message>
    <message>
      <source>The prompt's {count} tokens go in together, and fill the cache. We follow the last, “{token}”.</source>
      <translation>提示词的 {count} 个词元一起输入，并填入缓存。我们跟踪最后一个：“{token}”。</translation>
    </message>
    <message>
      <source>The proxy's address must begin with http://, https:// or socks5://. Check ALL_PROXY and HTTPS_PROXY.</source>
      <translation>代理地址必须以 http://、https:// 或 socks5:// 开头。请检查 ALL_PROXY 和 HTTPS_PROXY。</translation>
    </message>
    <message>
      <source>The query and key are then rotated by their position.</source>
      <translation>随后，查询和键按各自的位置旋转。</translation>
    </message>
    <message>
      <source>The query comes from the decoder. Keys and values come from M, the encoder's last layer, and were computed once.</source>
      <translation>查询来自解码器。键和值来自 M，即编码器的最后一层，它们只计算一次。</translation>
    </message>
    <message>
      <source>The query comes from the decoder. M should be the encoder's last layer, but it has been miswired.</source>
      <translation>查询来自解码器。M 本应是编码器的最后一层，但现在接错了。</translation>
    </message>
    <message>
      <source>The result is added to what was already there, so each part only has to contribute a change.</source>
      <translation>结果加到原有的向量上，所以每个部件只需提供一个改变量。</translation>
    </message>
    <message>
      <source>The run</source>
      <translation>这次运行</translation>
    </message>
    <message>
      <source>The run is still being decoded. Save it once it has finished.</source>
      <translation>解码仍在进行，请等它结束后再保存。</translation>
    </message>
    <message>
      <source>The scores are √dₖ times as large, so the softmax saturates: a row's largest weight goes from {sharp_before} to {sharp_after} on average, and the loss from {loss_before} to {loss_after}.</source>
      <translation>分数变为原来的 √dₖ 倍，softmax 因而饱和：每行的最大权重平均从 {sharp_before} 变为 {sharp_after}，损失从 {loss_before} 变为 {loss_after}。</translation>
    </message>
    <message>
      <source>The search is over, and the green path has the best score: “{text}”</source>
      <translation>搜索结束，绿色路径的得分最高：“{text}”</translation>
    </message>
    <message>
      <source>The second model can't follow this target, so it follows its own output. {reason}</source>
      <translation>第二个模型无法沿这个目标计算，因此改用它自己的输出。{reason}</translation>
    </message>
    <message>
      <source>The second pair's source</source>
      <translation>第二个句对的原文</translation>
    </message>
    <message>
      <source>The second pair's target</source>
      <translation>第二个句对的目标</translation>
    </message>
    <message>
      <source>The sentence in the heatmaps</source>
      <translation>热力图所用的句子</translation>
    </message>
    <message>
      <source>The sentence is empty. Type something for the model to read.</source>
      <translation>句子是空的。请输入一些内容给模型读。</translation>
    </message>
    <message>
      <source>The sentence is tinted by {heads}</source>
      <translation>句子的着色来自 {heads}</translation>
    </message>
    <message>
      <source>The server answered {status}. Check the name.</source>
      <translation>服务器返回 {status}。请检查名称。</translation>
    </message>
    <message>
      <source>The server has trouble of its own ({status}). Try again in a few minutes.</source>
      <translation>服务器自身出了问题（{status}）。请过几分钟再试。</translation>
    </message>
    <message>
      <source>The server refused the sign-in (401). A stored token may have expired: remove it, which is enough for a public model, or {sign_in}.</source>
      <translation>服务器拒绝了登录（401）。保存的令牌可能已过期：公开模型只需删除它即可，或{sign_in}。</translation>
    </message>
    <message>
      <source>The server's certificate isn't trusted. If your network has its own, set SSL_CERT_FILE to it.</source>
      <translation>服务器的证书不受信任。如果你的网络有自己的证书，请把 SSL_CERT_FILE 设为它。</translation>
    </message>
    <message>
      <source>The sharpest {kind} head has a sharpness of {sharpness:.2f}, where 0 is flat and 1 is one token.</source>
      <translation>最集中的{kind}注意力头，集中度为 {sharpness:.2f}（0 表示平坦，1 表示只看一个词元）。</translation>
    </message>
    <message>
      <source>The shorter pair is padded to fit. Hatched cells are hidden, so it gets the same probabilities as alone.</source>
      <translation>较短的一对经过了填充。画斜线的格子被隐藏，所以它得到的概率与单独计算时相同。</translation>
    </message>
    <message>
      <source>The shorter pair is padded to fit. That should change nothing, but it moves them by {difference}.</source>
      <translation>较短的一对经过了填充。这本不该有影响，却使概率变动了 {difference}。</translation>
    </message>
    <message>
      <source>The softmax is given the wrong dim, or none. It must run over the keys, which is usually dim=-1, so that each query's weights sum to 1.</source>
      <translation>softmax 的 dim 给错了或没有给。它必须沿键计算（通常是 dim=-1），使每个查询的权重之和为 1。</translation>
    </message>
    <message>
      <source>The softmax runs over the wrong axis, the batch instead of the keys, in this attention: {kinds}.</source>
      <translation>以下注意力的 softmax 用错了轴，沿批次而不是沿键：{kinds}。</translation>
    </message>
    <message>
      <source>The softmax runs over the wrong axis, the heads instead of the keys, in this attention: {kinds}.</source>
      <translation>以下注意力的 softmax 用错了轴，沿各头而不是沿键：{kinds}。</translation>
    </message>
    <message>
      <source>The softmax runs over the wrong axis, the queries instead of the keys, in this attention: {kinds}.</source>
      <translation>以下注意力的 softmax 用错了轴，沿查询而不是沿键：{kinds}。</translation>
    </message>
    <message>
      <source>The softmax runs over the wrong axis: the batch. For one sentence, every weight is 1.</source>
      <translation>softmax 用错了轴：沿批次计算。只有一句时，每个权重都是 1。</translation>
    </message>
    <message>
      <source>The softmax runs over the wrong axis: the heads share out each cell.</source>
      <translation>softmax 用错了轴：每一格的权重在各头之间分配。</translation>
    </message>
    <message>
      <source>The softmax runs over the wrong axis: the queries. Columns sum to 1 instead of rows.</source>
      <translation>softmax 用错了轴：沿查询计算。和为 1 的是列而不是行。</translation>
    </message>
    <message>
      <source>The source has no positions, so the model reads it as a bag of words.</source>
      <translation>原文没有位置信息，模型只把它当作一袋无序的词。</translation>
    </message>
    <message>
      <source>The source has positions 0 to {last}, so {position} can't be hidden.</source>
      <translation>原文只有位置 0 到 {last}，无法遮住位置 {position}。</translation>
    </message>
    <message>
      <source>The source is limited to {count} tokens.</source>
      <translation>原文最多只能有 {count} 个词元。</translation>
    </message>
    <message>
      <source>The source is now a bag of tokens, in no order, and only the mask tells the decoder how far it has come. The loss goes from {loss_before} to {loss_after}.</source>
      <translation>原文成了一堆无序的词元，解码器只能靠掩码知道自己写到了哪里。损失从 {loss_before} 变为 {loss_after}。</translation>
    </message>
    <message>
      <source>The source reaches the decoder, but its cross-attention could not be followed.</source>
      <translation>原文到达了解码器，但无法追踪它的交叉注意力。</translation>
    </message>
    <message>
      <source>The source token to follow</source>
      <translation>要跟随的原文词元</translation>
    </message>
    <message>
      <source>The step limit stops it here.</source>
      <translation>到达步数上限，在此停止。</translation>
    </message>
    <message>
      <source>The step that writes “{token}” draws most on “{best}”, and the {side} gives {share} of all.</source>
      <translation>写出“{token}”的这一步，取自“{best}”的最多；{side}占全部的 {share}。</translation>
    </message>
    <message>
      <source>The target is empty. Type the output that the model should follow.</source>
      <translation>目标是空的。请输入要让模型沿着计算的输出。</translation>
    </message>
    <message>
      <source>The target is limited to {count} tokens.</source>
      <translation>目标最多只能有 {count} 个词元。</translation>
    </message>
    <message>
      <source>The target's loss goes from {loss_before} to {loss_after}.</source>
      <translation>目标句的损失从 {loss_before} 变为 {loss_after}。</translation>
    </message>
    <message>
      <source>The token makes a query (what it looks for), a key (what it is found by) and a value (what it hands over).</source>
      <translation>词元生成一个查询（它要找什么）、一个键（别人凭什么找到它）和一个值（它交出什么）。</translation>
    </message>
    <message>
      <source>The token that is read</source>
      <translation>读入的词元</translation>
    </message>
    <message>
      <source>The tokenizer</source>
      <translation>分词器</translation>
    </message>
    <message>
      <source>The tokenizer can't read this text: {error}</source>
      <translation>分词器无法读取这段文本：{error}</translation>
    </message>
    <message>
      <source>The tokenizer knows “{token}”, but the model has no embedding for it.</source>
      <translation>分词器认识“{token}”，但模型没有它的嵌入。</translation>
    </message>
    <message>
      <source>The tokenizer of {name} has tokens beyond the model's {rows} embeddings.</source>
      <translation>{name} 的分词器含有超出模型 {rows} 个嵌入的词元。</translation>
    </message>
    <message>
      <source>The tokenizer of {name} needs code from its repository, which attnscope never runs.</source>
      <translation>{name} 的分词器需要运行其仓库中的代码，而 attnscope 从不运行这类代码。</translation>
    </message>
    <message>
      <source>The total log-probability goes from {before} to {after}.</source>
      <translation>总对数概率从 {before} 变为 {after}。</translation>
    </message>
    <message>
      <source>The two models have different output vocabularies, so their steps don't match.</source>
      <translation>两个模型的输出词表不同，各步无法对应。</translation>
    </message>
    <message>
      <source>The two models have different source vocabularies, so their columns don't match.</source>
      <translation>两个模型的原文词表不同，各列无法对应。</translation>
    </message>
    <message>
      <source>The vector is brought to a standard size, then each entry is scaled by a learned amount.</source>
      <translation>先把向量调整到标准大小，再把每个分量乘以学到的系数。</translation>
    </message>
    <message>
      <source>The vocabulary</source>
      <translation>词表</translation>
    </message>
    <message>
      <source>The walk</source>
      <translation>逐步拆解</translation>
    </message>
    <message>
      <source>The weights are masked or scaled after the softmax, or go to padding that the module adds.</source>
      <translation>权重在 softmax 之后又被遮住或缩放，或者落在了模块自行添加的填充上。</translation>
    </message>
    <message>
      <source>The weights were not loaded, training has hardly begun, or the scores are divided by too much.</source>
      <translation>权重没有加载、训练才刚开始，或者分数除以了过大的数。</translation>
    </message>
    <message>
      <source>The window closes when that is done.</source>
      <translation>完成后窗口会关闭。</translation>
    </message>
    <message>
      <source>The work, with and without</source>
      <translation>有无缓存的计算量</translation>
    </message>
    <message>
      <source>The worst sentences</source>
      <translation>最差的句子</translation>
    </message>
    <message>
      <source>The {heads} heads share {groups} keys and values, of {width} numbers each.</source>
      <translation>{heads} 个头共用 {groups} 套键和值，每个含 {width} 个数。</translation>
    </message>
    <message>
      <source>The {heads} query heads share them in groups; with a set each, this cache would be {full}.</source>
      <translation>{heads} 个查询头分组共用它们；若各用一套，缓存将达 {full}。</translation>
    </message>
    <message>
      <source>The {kind} attention gives weight to padding or other added positions, which are not drawn, so its rows add up to less than 1.</source>
      <translation>注意力（{kind}）给填充或其他附加位置分配了权重，这些位置没有画出，所以各行之和小于 1。</translation>
    </message>
    <message>
      <source>The {role} has {count:,} characters; {name} takes {limit:,} tokens at most.</source>
      <translation>{role}有 {count:,} 个字符，而 {name} 最多接受 {limit:,} 个词元。</translation>
    </message>
    <message>
      <source>The {role} has {count:,} tokens; {name} takes {limit:,} at most.</source>
      <translation>{role}有 {count:,} 个词元，而 {name} 最多接受 {limit:,} 个。</translation>
    </message>
    <message>
      <source>The {role} is not valid Unicode text. Check that your terminal uses UTF-8.</source>
      <translation>{role}不是有效的 Unicode 文本。请检查终端是否使用 UTF-8。</translation>
    </message>
    <message>
      <source>Theme</source>
      <translation>主题</translation>
    </message>
    <message>
      <source>There are no sentences to inspect.</source>
      <translation>没有可供检查的句子。</translation>
    </message>
    <message>
      <source>There is no adapter file {file}.</source>
      <translation>找不到适配器文件 {file}。</translation>
    </message>
    <message>
      <source>There is no causal mask: the whole source may be seen.</source>
      <translation>这里没有因果掩码：整句原文都能看到。</translation>
    </message>
    <message>
      <source>There is no checkpoint “{name}”. Give a folder, a Hugging Face id such as google-t5/t5-small, or one of {list}.</source>
      <translation>没有名为“{name}”的检查点。请给出文件夹、Hugging Face ID（如 google-t5/t5-small），或以下之一：{list}。</translation>
    </message>
    <message>
      <source>There is no method “{method}”. Choose from: {list}.</source>
      <translation>没有“{method}”这种方法。可选：{list}。</translation>
    </message>
    <message>
      <source>There is no sentence in the file that both checkpoints can read.</source>
      <translation>文件中没有两个检查点都能读入的句子。</translation>
    </message>
    <message>
      <source>There is no tokenizer in “{tokenizer}”. Give a folder with one, or a Hugging Face id.</source>
      <translation>“{tokenizer}”中没有分词器。请给出含有分词器的文件夹或 Hugging Face 名称。</translation>
    </message>
    <message>
      <source>There is no transformers model “{model_id}” on Hugging Face: it has no {file}.</source>
      <translation>Hugging Face 上没有名为“{model_id}”的 transformers 模型：它缺少 {file}。</translation>
    </message>
    <message>
      <source>There is no weights file {file}.</source>
      <translation>找不到权重文件 {file}。</translation>
    </message>
    <message>
      <source>There is nothing on screen yet.</source>
      <translation>屏幕上还没有内容。</translation>
    </message>
    <message>
      <source>There is nothing to point at there. Click a token, a cell or a part of a picture.</source>
      <translation>那里没有可指向的内容。请点击一个词元、一个格子或图中的一部分。</translation>
    </message>
    <message>
      <source>These are direct effects, so they can't show what a part does through later ones. Switching it off can.</source>
      <translation>这些只是直接作用，看不出一个部件通过后面的部件起了什么作用。把它关掉才能看出来。</translation>
    </message>
    <message>
      <source>These are faults that the checks found in this checkpoint, the gravest first. Each says what was seen, and leads to an example.</source>
      <translation>这些是检查在这个检查点里发现的问题，严重的在前。每一条都说明看到了什么，并能带你去看例子。</translation>
    </message>
    <message>
      <source>These are the checkpoint's size and its scores on the chosen sentences. Open another snapshot to see how they change.</source>
      <translation>这是检查点的大小，以及它在所选句子上的得分。打开别的快照，可以看它们怎样变化。</translation>
    </message>
    <message>
      <source>These are the finished outputs of the search, best first. Σ adds up the log-probabilities of their tokens, so nearer to 0 is likelier.</source>
      <translation>这些是搜索得到的完整输出，最好的在前。Σ 是各词元对数概率之和，越接近 0 越有可能。</translation>
    </message>
    <message>
      <source>These are the moments at which the chosen head shows its habit most clearly. Click one to open it.</source>
      <translation>这些是所选的头把它的习惯表现得最明显的时刻。点击一个就能打开。</translation>
    </message>
    <message>
      <source>These are the numbers that the cache holds for one layer: a key and a value for each token. A step adds a row, and never changes an earlier one.</source>
      <translation>这是缓存为一层保存的数：每个词元一个键和一个值。每一步加一行，从不改动之前的行。</translation>
    </message>
    <message>
      <source>These are the outputs of the two runs, step above step. The outlined token is where they part, and each number is a token's probability.</source>
      <translation>这是两次运行的输出，按步上下对齐。框出的词元是它们分岔的地方，数字是各词元的概率。</translation>
    </message>
    <message>
      <source>These are the sentences on which the output is furthest from its reference. Click one to step through it.</source>
      <translation>这些句子的输出离参考答案最远。点击一个就能逐步查看。</translation>
    </message>
    <message>
      <source>These are the two runs' likeliest tokens at this step. The curve shows how far they disagree at each step, from 0 for not at all to 1 for completely.</source>
      <translation>这是两次运行在这一步最有可能的词元。曲线表示它们在每一步的分歧，0 是完全一致，1 是完全不同。</translation>
    </message>
    <message>
      <source>These begin with it: {list}</source>
      <translation>以它开头的有：{list}</translation>
    </message>
    <message>
      <source>These files hold no curve. Score them on your own pairs, to see which to keep.</source>
      <translation>这些文件没有记录曲线。用你自己的句对评分，就能看出该保留哪一个。</translation>
    </message>
    <message>
      <source>These keys and values have been evicted.</source>
      <translation>这些键和值已被逐出。</translation>
    </message>
    <message>
      <source>They differ most at step {n}.</source>
      <translation>它们在第 {n} 步差别最大。</translation>
    </message>
    <message>
      <source>This beam is then pruned.</source>
      <translation>这条束随后被剪掉。</translation>
    </message>
    <message>
      <source>This breaks a model that was trained soundly. To train one broken, use the Train page.</source>
      <translation>这会弄坏一个正常训练的模型。要带着错误训练，请到“训练”页面。</translation>
    </message>
    <message>
      <source>This card could not be set up. Try it again, or go on to the next.</source>
      <translation>这张卡片没能设置好。请重试，或继续下一张。</translation>
    </message>
    <message>
      <source>This card needs {name}.</source>
      <translation>这张卡片需要 {name}。</translation>
    </message>
    <message>
      <source>This checkpoint has no loss curve.</source>
      <translation>此检查点没有损失曲线。</translation>
    </message>
    <message>
      <source>This could not be computed.</source>
      <translation>无法完成计算。</translation>
    </message>
    <message>
      <source>This counts the multiplications that each step takes, with and without the cache. Without it, each step redoes all the steps before.</source>
      <translation>这里统计每一步所需的乘法次数，分为用缓存和不用缓存。不用缓存时，每一步都要把之前的步重做一遍。</translation>
    </message>
    <message>
      <source>This follows one token through every operation, with the real numbers. The diagram shows where you are, and each strip is a vector, with a colour for each sign.</source>
      <translation>这里跟着一个词元经过每个运算，用的都是真实的数。图中标出你所在的位置，每个色条是一个向量，正负各用一种颜色。</translation>
    </message>
    <message>
      <source>This is all the arithmetic of one attention head, from queries and keys to its result. Read it from left to right, or pick one stage to see it large.</source>
      <translation>这是一个注意力头的全部运算，从查询和键直到结果。可以从左往右读，也可以选一个阶段放大来看。</translation>
    </message>
    <message>
      <source>This is one cross-attention head of the model that is being trained. It starts out flat, and finds the right source tokens as the model learns.</source>
      <translation>这是正在训练的模型的一个交叉注意力头。它起初很平，随着学习逐渐找到正确的原文词元。</translation>
    </message>
    <message>
      <source>This is one self-attention head of the model that is being trained. It starts out flat, and sharpens as the model learns.</source>
      <translation>这是正在训练的模型的一个自注意力头。它起初很平，随着学习逐渐变得清晰。</translation>
    </message>
    <message>
      <source>This is the token's row of M. Each decoder layer makes a key and a value from it, once.</source>
      <translation>这就是这个词元在 M 中的那一行。解码器的每一层用它算出一个键和一个值，只算一次。</translation>
    </message>
    <message>
      <source>This machine has an {card}, but torch {version} was built without CUDA, so the CPU does the work.</source>
      <translation>本机装有 {card}，但 torch {version} 不含 CUDA，所以由 CPU 计算。</translation>
    </message>
    <message>
      <source>This model adds nothing to the vectors. Each head adds a learned number to a score, by the distance between the two tokens.</source>
      <translation>这个模型不往向量里加东西。每个头按两个词元之间的距离，给分数加上一个学到的数。</translation>
    </message>
    <message>
      <source>This model adds nothing to the vectors. It turns each query and key by angles that grow with the position.</source>
      <translation>这个模型不往向量里加东西。它把每个查询和键旋转一些角度，位置越靠后，角度越大。</translation>
    </message>
    <message>
      <source>This model doesn't show its projection.</source>
      <translation>这个模型不提供它的投影。</translation>
    </message>
    <message>
      <source>This model has additive (Bahdanau) attention, whose scores come from a small tanh network.</source>
      <translation>此模型使用加性（Bahdanau）注意力，其分数来自一个小的 tanh 网络。</translation>
    </message>
    <message>
      <source>This model has more than one “{name}”. Choose from {list}.</source>
      <translation>此模型有不止一种“{name}”。请从 {list} 中选择。</translation>
    </message>
    <message>
      <source>This model has no attention of this kind.</source>
      <translation>此模型没有这种注意力。</translation>
    </message>
    <message>
      <source>This model has no cross-attention.</source>
      <translation>此模型没有交叉注意力。</translation>
    </message>
    <message>
      <source>This model has no encoder, so it has no pairs to pad.</source>
      <translation>此模型没有编码器，因此没有可填充的句对。</translation>
    </message>
    <message>
      <source>This model has no encoder. It reads its prompt through self-attention alone.</source>
      <translation>此模型没有编码器，只通过自注意力读取提示词。</translation>
    </message>
    <message>
      <source>This model has no examples, so the sentences were made up. A file of your own tells more.</source>
      <translation>此模型没有自带例句，所用句子是生成的。用你自己的文件能看出更多。</translation>
    </message>
    <message>
      <source>This model has no language “{name}”. Choose from {list}.</source>
      <translation>此模型没有语言“{name}”。请从 {list} 中选择。</translation>
    </message>
    <message>
      <source>This model has no such head.</source>
      <translation>此模型没有这个头。</translation>
    </message>
    <message>
      <source>This model has no {kind} attention to switch off.</source>
      <translation>此模型没有可关闭的{kind}注意力。</translation>
    </message>
    <message>
      <source>This model has only one encoder layer.</source>
      <translation>此模型只有一层编码器。</translation>
    </message>
    <message>
      <source>This model is a recurrent network, or RNN ({layer}), and no attention was heard in it.</source>
      <translation>此模型是循环神经网络（RNN，{layer}），其中没有监听到注意力。</translation>
    </message>
    <message>
      <source>This model is a recurrent network, or RNN ({layer}), whose decoder has no self-attention.</source>
      <translation>此模型是循环神经网络（RNN，{layer}），其解码器没有自注意力。</translation>
    </message>
    <message>
      <source>This model is a recurrent network, or RNN ({layer}), with additive (Bahdanau) attention, whose scores come from a small tanh network.</source>
      <translation>此模型是循环神经网络（RNN，{layer}），使用加性（Bahdanau）注意力，其分数来自一个小的 tanh 网络。</translation>
    </message>
    <message>
      <source>This model is told its task by a prefix, such as --prefix “{prefix}”, and none was given.</source>
      <translation>此模型通过前缀得知任务，例如 --prefix “{prefix}”，但这里没有给出前缀。</translation>
    </message>
    <message>
      <source>This model never divides by √dₖ.</source>
      <translation>此模型本来就不除以 √dₖ。</translation>
    </message>
    <message>
      <source>This model runs on transformers' own code, which shows attnscope its attention and its layers' outputs, and this needs the rest.</source>
      <translation>这个模型运行在 transformers 自己的代码上，attnscope 只能看到它的注意力和各层的输出，而这里还需要其余部分。</translation>
    </message>
    <message>
      <source>This model sees only the last {window} tokens, so the mask hides the rest.</source>
      <translation>这个模型只看最近的 {window} 个词元，其余的被掩码遮住。</translation>
    </message>
    <message>
      <source>This model was trained on {scripts} script, and this text is in {script} script, so the output will mean little.</source>
      <translation>此模型是用{scripts}文本训练的，而这段文本用的是{script}，所以输出没有多大意义。</translation>
    </message>
    <message>
      <source>This model was trained with the mistake, and “Original” runs it without.</source>
      <translation>此模型是带着这个错误训练的，“原始”一行是去掉错误后的结果。</translation>
    </message>
    <message>
      <source>This model's attention has a hand-written softmax, made with exp, which can't be listened to. Use torch.softmax there: it computes the same.</source>
      <translation>此模型的注意力使用了以 exp 手写的 softmax，无法监听。请改用 torch.softmax，结果是一样的。</translation>
    </message>
    <message>
      <source>This model's attention runs inside TorchScript, where it can't be listened to. Give the adapter the Python module, from before torch.jit.script or torch.jit.trace.</source>
      <translation>此模型的注意力在 TorchScript 中运行，无法监听。请把 torch.jit.script 或 torch.jit.trace 之前的 Python 模块交给适配器。</translation>
    </message>
    <message>
      <source>This model's encoder attends in blocks, so only its decoder's attention is drawn.</source>
      <translation>此模型的编码器分块计算注意力，所以只绘制解码器的注意力。</translation>
    </message>
    <message>
      <source>This model's prediction isn't read from one stream of vectors, so the lens has none to read.</source>
      <translation>此模型的预测不是从单一的向量流读出的，因此透镜无从读取。</translation>
    </message>
    <message>
      <source>This model's repository has code of its own, which was not run. transformers' built-in version of it runs instead.</source>
      <translation>此模型的仓库自带代码，但没有运行它，运行的是 transformers 内置的版本。</translation>
    </message>
    <message>
      <source>This model's {kind} attention has layers 0 to {layer} and heads 0 to {head}.</source>
      <translation>此模型的{kind}注意力只有第 0 到 {layer} 层、第 0 到 {head} 头。</translation>
    </message>
    <message>
      <source>This needs one checkpoint on both sides. Type a sentence for B that differs in a word.</source>
      <translation>两边必须是同一个检查点。请为 B 输入一个只差一个词的句子。</translation>
    </message>
    <message>
      <source>This needs the adapter's model to look its tokens up, as given, in an nn.Embedding.</source>
      <translation>这要求适配器的模型用 nn.Embedding 按原样查找词元。</translation>
    </message>
    <message>
      <source>This needs the checkpoint's weights, and the saved run was opened without them.</source>
      <translation>这需要检查点的权重，而打开这份运行记录时没有加载权重。</translation>
    </message>
    <message>
      <source>This needs the model to look its tokens up, as given, in an nn.Embedding.</source>
      <translation>这需要模型用 nn.Embedding 按原样查找词元。</translation>
    </message>
    <message>
      <source>This page can't be a card. Open the view that you want to show, and add that.</source>
      <translation>这个页面不能做成卡片。请打开想展示的视图，再添加。</translation>
    </message>
    <message>
      <source>This run could need {needed}, more than half of the {total} of memory. Shorten the text, or lower the beams or max-steps.</source>
      <translation>这次运行可能需要 {needed}，超过了 {total} 内存的一半。请缩短文本，或降低束宽或 max-steps。</translation>
    </message>
    <message>
      <source>This run has steps 1 to {last}, so there is no step {step}.</source>
      <translation>这次运行只有第 1 到 {last} 步，没有第 {step} 步。</translation>
    </message>
    <message>
      <source>This run has too many attention weights for one page. Use fewer steps, or a shorter text.</source>
      <translation>这次运行的注意力权重太多，一个网页放不下。请减少步数或缩短文本。</translation>
    </message>
    <message>
      <source>This run is larger than {limit} GiB, which is the limit for a saved run. Lower its beams or steps.</source>
      <translation>这次运行大于 {limit} GiB，超过了运行记录的上限。请降低束宽或步数。</translation>
    </message>
    <message>
      <source>This sets the output after your change beside the original. The outlined token is where the two part, and each number is a token's probability.</source>
      <translation>这里把改动之后的输出和原来的放在一起。框出的词元是两者分岔的地方，数字是各词元的概率。</translation>
    </message>
    <message>
      <source>This step</source>
      <translation>这一步</translation>
    </message>
    <message>
      <source>This view has no steps to go through. Choose an image format.</source>
      <translation>这个视图没有可逐步查看的内容。请选择图片格式。</translation>
    </message>
    <message>
      <source>This view has no table of numbers. Choose another view, or an image format.</source>
      <translation>此视图没有数值表。请换一个视图，或选择图片格式。</translation>
    </message>
    <message>
      <source>This would give the answers away. Turn off “Guess the next token” to see it.</source>
      <translation>这会泄露答案。关闭“猜下一个词元”后才能查看。</translation>
    </message>
    <message>
      <source>Title</source>
      <translation>标题</translation>
    </message>
    <message>
      <source>To follow a given target, the adapter needs encode_target: target text -&gt; ids.</source>
      <translation>要沿给定的目标计算，适配器需要 encode_target：目标文本 -&gt; 编号。</translation>
    </message>
    <message>
      <source>To follow a target, this model needs its language. Give --target-language.</source>
      <translation>要跟随目标，此模型需要知道目标的语言。请给出 --target-language。</translation>
    </message>
    <message>
      <source>To the beginning</source>
      <translation>回到开头</translation>
    </message>
    <message>
      <source>To the decoder</source>
      <translation>交给解码器</translation>
    </message>
    <message>
      <source>To the vocabulary</source>
      <translation>映射到词表</translation>
    </message>
    <message>
      <source>To use the card, install the torch for it from pytorch.org, or delete .venv and run start.py again.</source>
      <translation>要使用这块显卡，请从 pytorch.org 安装与它对应的 torch，或删除 .venv 后重新运行 start.py。</translation>
    </message>
    <message>
      <source>Token</source>
      <translation>词元</translation>
    </message>
    <message>
      <source>Tokens</source>
      <translation>词元</translation>
    </message>
    <message>
      <source>Too little training, a leaking mask, or missing positions. Greedy decoding makes it worse.</source>
      <translation>训练不足、掩码泄漏或缺少位置信息。贪心解码会加重这个问题。</translation>
    </message>
    <message>
      <source>Too little training, only short targets in training, or a loss that counts padding as the end token.</source>
      <translation>训练不足、训练时只有很短的目标句，或者损失把填充当成了结束词元。</translation>
    </message>
    <message>
      <source>Too little training, or text unlike what it was trained on. Missing positions can do it too.</source>
      <translation>训练太少，或文本与训练数据差别很大。缺少位置信息也会如此。</translation>
    </message>
    <message>
      <source>Top-k</source>
      <translation>Top-k</translation>
    </message>
    <message>
      <source>Top-p</source>
      <translation>Top-p</translation>
    </message>
    <message>
      <source>Total log-probability {total}</source>
      <translation>总对数概率 {total}</translation>
    </message>
    <message>
      <source>Train</source>
      <translation>训练</translation>
    </message>
    <message>
      <source>Train a model</source>
      <translation>训练一个模型</translation>
    </message>
    <message>
      <source>Train it broken, beside a sound twin</source>
      <translation>带着错误训练，与正常的模型对照</translation>
    </message>
    <message>
      <source>Training can go on from a bundled model or one that attnscope trained, and {name} is neither.</source>
      <translation>只能从内置模型或 attnscope 训练的模型继续训练，而 {name} 两者都不是。</translation>
    </message>
    <message>
      <source>Training diverged. Go back to an earlier save, and lower the learning rate or clip the gradients.</source>
      <translation>训练发散了。请回到较早的存档，并降低学习率或裁剪梯度。</translation>
    </message>
    <message>
      <source>Training found no use for the source: it was too short, or sources and targets were out of step.</source>
      <translation>训练没有让模型用上原文：训练太短，或者原文与目标句没有对齐。</translation>
    </message>
    <message>
      <source>Training needs at least two different sources, since one is held out as a sample.</source>
      <translation>训练至少需要两句不同的原文，因为要留出一句作为样例。</translation>
    </message>
    <message>
      <source>Training stage</source>
      <translation>训练阶段</translation>
    </message>
    <message>
      <source>Training steps</source>
      <translation>训练步数</translation>
    </message>
    <message>
      <source>Training timeline</source>
      <translation>训练历程</translation>
    </message>
    <message>
      <source>Twenty samples</source>
      <translation>二十次采样</translation>
    </message>
    <message>
      <source>Type a sentence</source>
      <translation>输入一个句子</translation>
    </message>
    <message>
      <source>Type any token, and press Enter</source>
      <translation>输入任意词元，按回车</translation>
    </message>
    <message>
      <source>Type what this card says.</source>
      <translation>写下这张卡片要讲的话。</translation>
    </message>
    <message>
      <source>Undo</source>
      <translation>撤销</translation>
    </message>
    <message>
      <source>Undo them all</source>
      <translation>全部撤销</translation>
    </message>
    <message>
      <source>Unknown device “{name}”. Choose auto, cpu, cuda or mps.</source>
      <translation>未知的设备“{name}”。请选择 auto、cpu、cuda 或 mps。</translation>
    </message>
    <message>
      <source>Unknown mistake “{mistake}”. Choose from {list}.</source>
      <translation>未知的错误“{mistake}”。可选：{list}。</translation>
    </message>
    <message>
      <source>Unknown preset “{preset}”. Choose {list}.</source>
      <translation>未知的预设“{preset}”。请选择 {list}。</translation>
    </message>
    <message>
      <source>Unknown strategy “{strategy}”. Choose greedy, beam or sample.</source>
      <translation>未知的策略“{strategy}”。请选择 greedy、beam 或 sample。</translation>
    </message>
    <message>
      <source>Use beams</source>
      <translation>使用束搜索</translation>
    </message>
    <message>
      <source>Use {name}</source>
      <translation>使用 {name}</translation>
    </message>
    <message>
      <source>V: what each hands over</source>
      <translation>V：各自交出什么</translation>
    </message>
    <message>
      <source>Vectors</source>
      <translation>向量</translation>
    </message>
    <message>
      <source>View</source>
      <translation>视图</translation>
    </message>
    <message>
      <source>Web page that steps through the whole decode</source>
      <translation>可逐步查看整个解码过程的网页</translation>
    </message>
    <message>
      <source>Web page, in one file…</source>
      <translation>网页（单个文件）…</translation>
    </message>
    <message>
      <source>Weighted values</source>
      <translation>加权的值</translation>
    </message>
    <message>
      <source>Weights</source>
      <translation>权重</translation>
    </message>
    <message>
      <source>Weights are given to an adapter file's load(). This Adapter has its module already.</source>
      <translation>权重是传给适配器文件的 load() 的，而这个 Adapter 已经有自己的模块。</translation>
    </message>
    <message>
      <source>Weights files</source>
      <translation>权重文件</translation>
    </message>
    <message>
      <source>What a token may not see gets the score −∞.</source>
      <translation>一个词元不可以看的地方，分数都变成 −∞。</translation>
    </message>
    <message>
      <source>What behaves as {kind} attention has {queries} queries and {keys} keys for {source} source and {target} target tokens, so its cells can't be matched to tokens.</source>
      <translation>对于 {source} 个原文词元和 {target} 个目标词元，表现为{kind}注意力的部分有 {queries} 个查询和 {keys} 个键，格子无法与词元对应。</translation>
    </message>
    <message>
      <source>What carries it?</source>
      <translation>由谁传递？</translation>
    </message>
    <message>
      <source>What comes next? Step to reveal it.</source>
      <translation>接下来是什么？走一步揭晓。</translation>
    </message>
    <message>
      <source>What does this show?</source>
      <translation>这里显示的是什么？</translation>
    </message>
    <message>
      <source>What each foreign word means, derived from the training pairs. It can be wrong.</source>
      <translation>每个外语词的意思，由训练句对自动得出，可能有误。</translation>
    </message>
    <message>
      <source>What if</source>
      <translation>假如</translation>
    </message>
    <message>
      <source>What is in it</source>
      <translation>里面有什么</translation>
    </message>
    <message>
      <source>What is in the cache</source>
      <translation>缓存里有什么</translation>
    </message>
    <message>
      <source>What is kept</source>
      <translation>保留了什么</translation>
    </message>
    <message>
      <source>What is wrong with it?</source>
      <translation>模型有什么问题？</translation>
    </message>
    <message>
      <source>What it saves</source>
      <translation>省下了什么</translation>
    </message>
    <message>
      <source>What positions add</source>
      <translation>位置加上了什么</translation>
    </message>
    <message>
      <source>What the card says</source>
      <translation>卡片要讲的话</translation>
    </message>
    <message>
      <source>Where it shows best</source>
      <translation>最典型的句子</translation>
    </message>
    <message>
      <source>Which heads do what?</source>
      <translation>各个头在做什么？</translation>
    </message>
    <message>
      <source>Which maps</source>
      <translation>显示哪些图</translation>
    </message>
    <message>
      <source>Which parts?</source>
      <translation>哪些部件？</translation>
    </message>
    <message>
      <source>Which words?</source>
      <translation>哪些词？</translation>
    </message>
    <message>
      <source>Why</source>
      <translation>为什么</translation>
    </message>
    <message>
      <source>Why this token?</source>
      <translation>为什么是这个词元？</translation>
    </message>
    <message>
      <source>Why “{token}”</source>
      <translation>为什么是“{token}”</translation>
    </message>
    <message>
      <source>Why “{token}”, and not “{other}”?</source>
      <translation>为什么是“{token}”，而不是“{other}”？</translation>
    </message>
    <message>
      <source>Why “{token}”?</source>
      <translation>为什么是“{token}”？</translation>
    </message>
    <message>
      <source>Widen</source>
      <translation>加宽</translation>
    </message>
    <message>
      <source>Width</source>
      <translation>宽度</translation>
    </message>
    <message>
      <source>With A's output in its place, {part} alone takes B {share} of the way to A.</source>
      <translation>单把{part} 的输出换成 A 的，B 就向 A 靠近了 {share}。</translation>
    </message>
    <message>
      <source>With a copy for each beam</source>
      <translation>每个束一份时</translation>
    </message>
    <message>
      <source>With a file of pairs, this lists the sentences on which A is better or worse than B.</source>
      <translation>给出句对文件后，这里会列出 A 比 B 更好或更差的句子。</translation>
    </message>
    <message>
      <source>With a file of pairs, this shows the loss, BLEU, chrF and the worst sentences.</source>
      <translation>提供句对文件后，这里会显示损失、BLEU、chrF 和最差的句子。</translation>
    </message>
    <message>
      <source>With beams</source>
      <translation>多个束</translation>
    </message>
    <message>
      <source>With each source written as “{shown}”, the loss falls from {was:.2f} to {now:.2f} (pairs: {count}).</source>
      <translation>把每句原文写成“{shown}”后，损失从 {was:.2f} 降到 {now:.2f}（句对数：{count}）。</translation>
    </message>
    <message>
      <source>With each source written as “{shown}”, the model is much surer: its loss on its own output falls from {was:.2f} to {now:.2f} (sentences: {count}). Pairs, with encode_target, would settle it.</source>
      <translation>把每句原文写成“{shown}”后，模型确定得多：它在自己输出上的损失从 {was:.2f} 降到 {now:.2f}（句数：{count}）。提供句对和 encode_target 即可确认。</translation>
    </message>
    <message>
      <source>With no cache, all {count} tokens go in again. We follow the newest, “{token}”.</source>
      <translation>没有缓存，{count} 个词元要全部重新输入。我们跟踪最新的“{token}”。</translation>
    </message>
    <message>
      <source>With no mask, {future} of the self-attention lands on later tokens, and the loss goes from {loss_before} to {loss_after}. A model trained like this would learn to copy the answer. This one has never seen a future.</source>
      <translation>没有掩码时，自注意力有 {future} 落在后面的词元上，损失从 {loss_before} 变为 {loss_after}。这样训练的模型会学着抄答案，而这个模型从未见过未来。</translation>
    </message>
    <message>
      <source>With one hypothesis the cache is a single line. Beam search makes it a tree.</source>
      <translation>只有一个假设时，缓存只是一条线。束搜索会让它变成一棵树。</translation>
    </message>
    <message>
      <source>With other keys and values</source>
      <translation>换一种键和值的做法</translation>
    </message>
    <message>
      <source>With this mistake earlier positions change at every step, so nothing can be cached.</source>
      <translation>犯了这个错误后，前面的位置每一步都会变化，所以无法缓存。</translation>
    </message>
    <message>
      <source>With “{mistake}” no cache can be used, so there is none to limit.</source>
      <translation>在“{mistake}”之下无法使用缓存，也就无从限制。</translation>
    </message>
    <message>
      <source>Without such a bend, the two matrices would amount to one.</source>
      <translation>没有这种非线性，两个矩阵就相当于一个。</translation>
    </message>
    <message>
      <source>Write a starter adapter</source>
      <translation>生成适配器模板</translation>
    </message>
    <message>
      <source>Write a starter…</source>
      <translation>生成模板…</translation>
    </message>
    <message>
      <source>Writing to {folder} failed: {reason}. HF_HOME chooses another place.</source>
      <translation>写入 {folder} 失败：{reason}。可用 HF_HOME 另选位置。</translation>
    </message>
    <message>
      <source>Wrote {path}. Look at each TODO in it, and then open it.</source>
      <translation>已写入 {path}。请逐一查看其中的 TODO，然后打开它。</translation>
    </message>
    <message>
      <source>a card can't compare with an adapter.</source>
      <translation>卡片不能与适配器比较。</translation>
    </message>
    <message>
      <source>a compact cache</source>
      <translation>紧凑的缓存</translation>
    </message>
    <message>
      <source>a darker token is drawn on more</source>
      <translation>颜色越深的词元被用得越多</translation>
    </message>
    <message>
      <source>a finished beam's score is divided by its length to this power</source>
      <translation>已结束假设的分数要除以其长度的这个次方</translation>
    </message>
    <message>
      <source>a key and a value</source>
      <translation>一个键和一个值</translation>
    </message>
    <message>
      <source>a laptop, {size}</source>
      <translation>笔记本，{size}</translation>
    </message>
    <message>
      <source>a large GPU, {size}</source>
      <translation>大型 GPU，{size}</translation>
    </message>
    <message>
      <source>a list of {size} tokens; an id is a place in it</source>
      <translation>共 {size} 个词元；id 就是词元在表中的位置</translation>
    </message>
    <message>
      <source>a mask that is missing, inverted, off by one, made of 0, or put on the source</source>
      <translation>掩码缺失、颠倒、错开一位、用 0 来遮，或加在了原文上</translation>
    </message>
    <message>
      <source>a new line in the sentence</source>
      <translation>在句子中换行</translation>
    </message>
    <message>
      <source>a number</source>
      <translation>数</translation>
    </message>
    <message>
      <source>a whole number</source>
      <translation>整数</translation>
    </message>
    <message>
      <source>a window in some layers</source>
      <translation>部分层有窗口</translation>
    </message>
    <message>
      <source>above 1, tokens that the decoder has already read become less likely; 1 is off</source>
      <translation>大于 1 时，解码器已经读过的词元会变得更不可能；1 表示关闭</translation>
    </message>
    <message>
      <source>after</source>
      <translation>经过</translation>
    </message>
    <message>
      <source>after the repetition penalty the best token is “{token}”, with probability {p}</source>
      <translation>经过重复惩罚后，最好的词元是“{token}”，概率为 {p}</translation>
    </message>
    <message>
      <source>after {steps} training steps</source>
      <translation>训练 {steps} 步后</translation>
    </message>
    <message>
      <source>against</source>
      <translation>反对</translation>
    </message>
    <message>
      <source>alignment</source>
      <translation>对齐</translation>
    </message>
    <message>
      <source>all</source>
      <translation>全部</translation>
    </message>
    <message>
      <source>all are kept</source>
      <translation>全部保留着</translation>
    </message>
    <message>
      <source>all computed again</source>
      <translation>全部重算</translation>
    </message>
    <message>
      <source>all cross heads</source>
      <translation>所有交叉注意力头</translation>
    </message>
    <message>
      <source>all heads</source>
      <translation>所有头</translation>
    </message>
    <message>
      <source>all its heads</source>
      <translation>该层所有头</translation>
    </message>
    <message>
      <source>all of it</source>
      <translation>全部保留</translation>
    </message>
    <message>
      <source>all others</source>
      <translation>其余全部</translation>
    </message>
    <message>
      <source>all stages</source>
      <translation>全部阶段</translation>
    </message>
    <message>
      <source>already read</source>
      <translation>已经读过</translation>
    </message>
    <message>
      <source>an adapter</source>
      <translation>适配器</translation>
    </message>
    <message>
      <source>and not “{token}”?</source>
      <translation>而不是“{token}”？</translation>
    </message>
    <message>
      <source>and not…</source>
      <translation>而不是…</translation>
    </message>
    <message>
      <source>and the first</source>
      <translation>以及最前</translation>
    </message>
    <message>
      <source>animations on or off</source>
      <translation>开关动画</translation>
    </message>
    <message>
      <source>another sentence</source>
      <translation>另一个句子</translation>
    </message>
    <message>
      <source>anything else</source>
      <translation>其他任何词元</translation>
    </message>
    <message>
      <source>as good</source>
      <translation>持平</translation>
    </message>
    <message>
      <source>at least {value} tokens before the end</source>
      <translation>结束前至少 {value} 个词元</translation>
    </message>
    <message>
      <source>at least {value} tokens, with the prompt</source>
      <translation>含提示词至少 {value} 个词元</translation>
    </message>
    <message>
      <source>at most {value} steps</source>
      <translation>最多 {value} 步</translation>
    </message>
    <message>
      <source>at most {value} tokens, with the prompt</source>
      <translation>含提示词最多 {value} 个词元</translation>
    </message>
    <message>
      <source>attends in blocks, or to more than its tokens ({queries} queries by {keys} keys for {length} tokens), so its weights can't be matched to tokens.</source>
      <translation>它分块计算注意力，或关注词元以外的内容（{length} 个词元对应 {queries} 个查询、{keys} 个键），因此权重无法与词元对应。</translation>
    </message>
    <message>
      <source>attends to the future</source>
      <translation>看到了未来</translation>
    </message>
    <message>
      <source>attnscope decodes without these settings of the model's own, so transformers may write otherwise: {settings}</source>
      <translation>attnscope 解码时未采用模型自带的这些设置，因此 transformers 的输出可能不同：{settings}</translation>
    </message>
    <message>
      <source>back to the lesson's card</source>
      <translation>回到课程卡片</translation>
    </message>
    <message>
      <source>ban the end token for this many steps</source>
      <translation>在这么多步之内禁用结束词元</translation>
    </message>
    <message>
      <source>banned tokens</source>
      <translation>禁用的词元</translation>
    </message>
    <message>
      <source>banned: {value}</source>
      <translation>禁用：{value}</translation>
    </message>
    <message>
      <source>bans</source>
      <translation>禁用</translation>
    </message>
    <message>
      <source>beam scores renormalised after bans</source>
      <translation>禁用词元后重新归一化束的分数</translation>
    </message>
    <message>
      <source>beams never stop early</source>
      <translation>束搜索从不提前停止</translation>
    </message>
    <message>
      <source>beams stop early</source>
      <translation>束搜索提前停止</translation>
    </message>
    <message>
      <source>best</source>
      <translation>最佳</translation>
    </message>
    <message>
      <source>best: {name}</source>
      <translation>最佳：{name}</translation>
    </message>
    <message>
      <source>better</source>
      <translation>更好</translation>
    </message>
    <message>
      <source>blank the screen</source>
      <translation>黑屏</translation>
    </message>
    <message>
      <source>both attentions</source>
      <translation>两种注意力</translation>
    </message>
    <message>
      <source>both forced along A's output</source>
      <translation>两者都强制沿 A 的输出</translation>
    </message>
    <message>
      <source>bytes a number</source>
      <translation>每个数的字节数</translation>
    </message>
    <message>
      <source>cache</source>
      <translation>有缓存</translation>
    </message>
    <message>
      <source>cache, each output token</source>
      <translation>每个输出词元的缓存</translation>
    </message>
    <message>
      <source>cache, each source token</source>
      <translation>每个原文词元的缓存</translation>
    </message>
    <message>
      <source>cache: only the last {n}</source>
      <translation>缓存：只留最后 {n} 个</translation>
    </message>
    <message>
      <source>cache: the last {n} and the first {k}</source>
      <translation>缓存：最后 {n} 个和最前 {k} 个</translation>
    </message>
    <message>
      <source>calculated</source>
      <translation>计算值</translation>
    </message>
    <message>
      <source>calculated, for {context:,} tokens, a batch of {batch}, and {type}</source>
      <translation>计算值：{context:,} 个词元，批量 {batch}，{type}</translation>
    </message>
    <message>
      <source>can't point at “{point}”. Write focus, source:N, token:N or row:N.</source>
      <translation>无法指向“{point}”。请写 focus、source:N、token:N 或 row:N。</translation>
    </message>
    <message>
      <source>chat must be true or false, not {chat}.</source>
      <translation>chat 必须是 true 或 false，不能是 {chat}。</translation>
    </message>
    <message>
      <source>click a cell for its numbers</source>
      <translation>点击一格，查看其中的数</translation>
    </message>
    <message>
      <source>click a column to sort by it</source>
      <translation>点击列名排序</translation>
    </message>
    <message>
      <source>click a head for its map</source>
      <translation>点击一个头，查看它的图</translation>
    </message>
    <message>
      <source>click a model to choose it</source>
      <translation>点击一个模型来选择</translation>
    </message>
    <message>
      <source>click a score to see its terms</source>
      <translation>点击分数，查看它的各项</translation>
    </message>
    <message>
      <source>click a sentence to open it</source>
      <translation>点击句子即可打开</translation>
    </message>
    <message>
      <source>click a token to evict it</source>
      <translation>点击一个词元，把它逐出</translation>
    </message>
    <message>
      <source>click one to enlarge it</source>
      <translation>点击可放大</translation>
    </message>
    <message>
      <source>click one to open its run</source>
      <translation>点击一行，打开那次运行</translation>
    </message>
    <message>
      <source>click one to take it</source>
      <translation>点击即可改选</translation>
    </message>
    <message>
      <source>column {n}</source>
      <translation>第 {n} 列</translation>
    </message>
    <message>
      <source>combines several attention maps in each head, so no one map is what the head did.</source>
      <translation>它的每个头组合了多张注意力图，任何一张都不能代表该头所做的事。</translation>
    </message>
    <message>
      <source>comma</source>
      <translation>逗号</translation>
    </message>
    <message>
      <source>computed now</source>
      <translation>现在计算</translation>
    </message>
    <message>
      <source>computes its attention in a way of its own, which attnscope can't follow.</source>
      <translation>它以自己特有的方式计算注意力，attnscope 无法跟踪。</translation>
    </message>
    <message>
      <source>continues English</source>
      <translation>续写英文</translation>
    </message>
    <message>
      <source>continues everyday English, decoder only</source>
      <translation>续写日常英文，只有解码器</translation>
    </message>
    <message>
      <source>contribution</source>
      <translation>贡献</translation>
    </message>
    <message>
      <source>copy all</source>
      <translation>全部复制</translation>
    </message>
    <message>
      <source>cross</source>
      <translation>交叉</translation>
    </message>
    <message>
      <source>cross-attention</source>
      <translation>交叉注意力</translation>
    </message>
    <message>
      <source>cut</source>
      <translation>已截去</translation>
    </message>
    <message>
      <source>cut off</source>
      <translation>被截断</translation>
    </message>
    <message>
      <source>dates to ISO form, textbook size</source>
      <translation>日期转为 ISO 格式，教科书规模</translation>
    </message>
    <message>
      <source>decoder</source>
      <translation>解码器</translation>
    </message>
    <message>
      <source>decoder feed-forward</source>
      <translation>解码器前馈网络</translation>
    </message>
    <message>
      <source>decoder self-attention</source>
      <translation>解码器自注意力</translation>
    </message>
    <message>
      <source>diffuse</source>
      <translation>分散</translation>
    </message>
    <message>
      <source>dismiss a message, or show all cards again</source>
      <translation>关闭消息，或重新显示所有卡片</translation>
    </message>
    <message>
      <source>divergence</source>
      <translation>散度</translation>
    </message>
    <message>
      <source>double-click for all</source>
      <translation>双击看全图</translation>
    </message>
    <message>
      <source>drawn from</source>
      <translation>实际抽样</translation>
    </message>
    <message>
      <source>each row's shares</source>
      <translation>每一行中的占比</translation>
    </message>
    <message>
      <source>each token with its log-probability and the total Σ so far</source>
      <translation>每个词元标有其对数概率和累计值 Σ</translation>
    </message>
    <message>
      <source>early steps are stretched</source>
      <translation>前面的步被拉宽了</translation>
    </message>
    <message>
      <source>early-stopping must be true, false or “never”, not {early_stopping}.</source>
      <translation>early-stopping 必须是 true、false 或“never”，而不是 {early_stopping}。</translation>
    </message>
    <message>
      <source>embeddings</source>
      <translation>嵌入</translation>
    </message>
    <message>
      <source>encoder</source>
      <translation>编码器</translation>
    </message>
    <message>
      <source>encoder above cross</source>
      <translation>编码器在上，交叉在下</translation>
    </message>
    <message>
      <source>encoder attention</source>
      <translation>编码器注意力</translation>
    </message>
    <message>
      <source>encoder feed-forward</source>
      <translation>编码器前馈网络</translation>
    </message>
    <message>
      <source>encoder self-attention</source>
      <translation>编码器自注意力</translation>
    </message>
    <message>
      <source>end_id is {end_id}, but the model scores only {size:,} tokens.</source>
      <translation>end_id 是 {end_id}，但模型只为 {size:,} 个词元打分。</translation>
    </message>
    <message>
      <source>ending</source>
      <translation>结局</translation>
    </message>
    <message>
      <source>epoch</source>
      <translation>轮次</translation>
    </message>
    <message>
      <source>epoch {n}</source>
      <translation>第 {n} 轮</translation>
    </message>
    <message>
      <source>evicted</source>
      <translation>已逐出</translation>
    </message>
    <message>
      <source>exact outputs, %</source>
      <translation>完全正确的输出（%）</translation>
    </message>
    <message>
      <source>failed</source>
      <translation>失败</translation>
    </message>
    <message>
      <source>fails in transformers when it is given text alone ({error}).</source>
      <translation>只给它文本时，它在 transformers 中会出错（{error}）。</translation>
    </message>
    <message>
      <source>fall in {value} when the token is blanked</source>
      <translation>抹去该词元后，{value}下降了多少</translation>
    </message>
    <message>
      <source>feed-forward</source>
      <translation>前馈网络</translation>
    </message>
    <message>
      <source>file number</source>
      <translation>文件编号</translation>
    </message>
    <message>
      <source>final</source>
      <translation>最终</translation>
    </message>
    <message>
      <source>finished</source>
      <translation>已结束</translation>
    </message>
    <message>
      <source>first and last step</source>
      <translation>第一步、最后一步</translation>
    </message>
    <message>
      <source>first token forced: {value}</source>
      <translation>强制首个词元：{value}</translation>
    </message>
    <message>
      <source>folded</source>
      <translation>已折叠</translation>
    </message>
    <message>
      <source>following a given target</source>
      <translation>沿给定的目标</translation>
    </message>
    <message>
      <source>for</source>
      <translation>支持</translation>
    </message>
    <message>
      <source>for sources that it doesn't train on</source>
      <translation>这些原文不参与训练</translation>
    </message>
    <message>
      <source>forced</source>
      <translation>强制</translation>
    </message>
    <message>
      <source>forced along the given target</source>
      <translation>强制沿给定的目标</translation>
    </message>
    <message>
      <source>freed</source>
      <translation>已释放</translation>
    </message>
    <message>
      <source>full heads</source>
      <translation>完整的头</translation>
    </message>
    <message>
      <source>future, or evicted</source>
      <translation>未来，或已逐出</translation>
    </message>
    <message>
      <source>future, or outside its window</source>
      <translation>未来，或在窗口之外</translation>
    </message>
    <message>
      <source>future: masked</source>
      <translation>未来：已遮住</translation>
    </message>
    <message>
      <source>glosses are automatic</source>
      <translation>释义为自动生成</translation>
    </message>
    <message>
      <source>go to a control or view; in a view, arrows and Enter pick</source>
      <translation>移到控件或视图；在视图中用方向键和回车选择</translation>
    </message>
    <message>
      <source>grid</source>
      <translation>网格</translation>
    </message>
    <message>
      <source>guess the next token</source>
      <translation>猜下一个词元</translation>
    </message>
    <message>
      <source>has layers of {kind} attention with different numbers of heads ({list}), which can't be drawn.</source>
      <translation>它的各层{kind}注意力的头数不同（{list}），无法绘制。</translation>
    </message>
    <message>
      <source>has no softmax attention: it carries a state from token to token, so there are no maps to draw.</source>
      <translation>它没有 softmax 注意力，而是在词元之间传递状态，因此没有可绘制的图。</translation>
    </message>
    <message>
      <source>head</source>
      <translation>头</translation>
    </message>
    <message>
      <source>head {n}</source>
      <translation>第 {n} 头</translation>
    </message>
    <message>
      <source>heads in a layer</source>
      <translation>每层的头数</translation>
    </message>
    <message>
      <source>heads joined</source>
      <translation>拼接各头</translation>
    </message>
    <message>
      <source>how it goes on</source>
      <translation>实际的下文</translation>
    </message>
    <message>
      <source>how often</source>
      <translation>次数</translation>
    </message>
    <message>
      <source>how surprised the model is by the right token, in nats</source>
      <translation>模型看到正确词元时有多意外，单位为奈特</translation>
    </message>
    <message>
      <source>hypotheses that beam search keeps</source>
      <translation>束搜索保留的假设数</translation>
    </message>
    <message>
      <source>importance</source>
      <translation>重要性</translation>
    </message>
    <message>
      <source>it didn't finish in {seconds} seconds</source>
      <translation>它在 {seconds} 秒内没有运行完</translation>
    </message>
    <message>
      <source>it gave {count:,} characters</source>
      <translation>它给出了 {count:,} 个字符</translation>
    </message>
    <message>
      <source>it is no SentencePiece model. If tiktoken wrote it, install tiktoken.</source>
      <translation>它不是 SentencePiece 模型。如果它由 tiktoken 写出，请安装 tiktoken。</translation>
    </message>
    <message>
      <source>its cache</source>
      <translation>缓存</translation>
    </message>
    <message>
      <source>its log-probability</source>
      <translation>输出的对数概率</translation>
    </message>
    <message>
      <source>its mean loss</source>
      <translation>输出的平均损失</translation>
    </message>
    <message>
      <source>its number</source>
      <translation>步数编号</translation>
    </message>
    <message>
      <source>its number of steps</source>
      <translation>输出的总步数</translation>
    </message>
    <message>
      <source>its prediction if it stopped here; the last row is the real one</source>
      <translation>假如到此为止，模型会预测什么；最后一行是真正的预测</translation>
    </message>
    <message>
      <source>its weights</source>
      <translation>参数</translation>
    </message>
    <message>
      <source>itself</source>
      <translation>自身</translation>
    </message>
    <message>
      <source>just freed by pruning</source>
      <translation>刚因剪枝而释放</translation>
    </message>
    <message>
      <source>kept</source>
      <translation>保留</translation>
    </message>
    <message>
      <source>key-value heads</source>
      <translation>键值头</translation>
    </message>
    <message>
      <source>label</source>
      <translation>标签</translation>
    </message>
    <message>
      <source>labels that weren't shifted in training, and padding that changes the result</source>
      <translation>训练时标签没有移位，以及填充改变了结果</translation>
    </message>
    <message>
      <source>larger, smaller</source>
      <translation>放大、缩小</translation>
    </message>
    <message>
      <source>last token forced at the limit: {value}</source>
      <translation>到达上限时强制末尾词元：{value}</translation>
    </message>
    <message>
      <source>layer or head</source>
      <translation>层或头</translation>
    </message>
    <message>
      <source>layer {n}</source>
      <translation>第 {n} 层</translation>
    </message>
    <message>
      <source>layers</source>
      <translation>层</translation>
    </message>
    <message>
      <source>learned</source>
      <translation>可学习</translation>
    </message>
    <message>
      <source>leave</source>
      <translation>退出</translation>
    </message>
    <message>
      <source>length</source>
      <translation>长度</translation>
    </message>
    <message>
      <source>lets each token see the later ones, so it doesn't write from left to right.</source>
      <translation>它让每个词元都能看到后面的词元，因此不是从左到右生成。</translation>
    </message>
    <message>
      <source>limited</source>
      <translation>受限</translation>
    </message>
    <message>
      <source>log-odds</source>
      <translation>对数几率</translation>
    </message>
    <message>
      <source>log-probability</source>
      <translation>对数概率</translation>
    </message>
    <message>
      <source>logit lens</source>
      <translation>Logit 透镜</translation>
    </message>
    <message>
      <source>loss</source>
      <translation>损失</translation>
    </message>
    <message>
      <source>loss in training</source>
      <translation>训练损失</translation>
    </message>
    <message>
      <source>made-up sentences</source>
      <translation>生成的句子</translation>
    </message>
    <message>
      <source>many unknown tokens, and attention that is still flat</source>
      <translation>未知词元过多，以及注意力仍然平坦</translation>
    </message>
    <message>
      <source>maps alone</source>
      <translation>只看图</translation>
    </message>
    <message>
      <source>masked</source>
      <translation>掩码后</translation>
    </message>
    <message>
      <source>masked with −∞</source>
      <translation>用 −∞ 遮住</translation>
    </message>
    <message>
      <source>mean of heads</source>
      <translation>各头平均</translation>
    </message>
    <message>
      <source>mean of layers</source>
      <translation>各层平均</translation>
    </message>
    <message>
      <source>measured over</source>
      <translation>测量范围</translation>
    </message>
    <message>
      <source>memory</source>
      <translation>内存</translation>
    </message>
    <message>
      <source>min-steps ({min_steps}) can't be more than max-steps ({max_steps}).</source>
      <translation>min-steps（{min_steps}）不能大于 max-steps（{max_steps}）。</translation>
    </message>
    <message>
      <source>missing positions, missing start and end tokens, and an ignored source</source>
      <translation>缺少位置、缺少起始和结束词元，以及原文被忽略</translation>
    </message>
    <message>
      <source>module must be a torch.nn.Module, not {type}.</source>
      <translation>module 必须是 torch.nn.Module，而不是 {type}。</translation>
    </message>
    <message>
      <source>more</source>
      <translation>更多</translation>
    </message>
    <message>
      <source>never repeat a sequence of this many tokens; 0 is off</source>
      <translation>这个长度的词元序列不得重复；0 为关闭</translation>
    </message>
    <message>
      <source>new model: {task}</source>
      <translation>新模型：{task}</translation>
    </message>
    <message>
      <source>next and previous cross or encoder head</source>
      <translation>下一个、上一个交叉头或编码器头</translation>
    </message>
    <message>
      <source>next and previous self head</source>
      <translation>下一个、上一个自注意力头</translation>
    </message>
    <message>
      <source>next and previous token</source>
      <translation>下一个、上一个词元</translation>
    </message>
    <message>
      <source>next step at which the model was unsure</source>
      <translation>模型没把握的下一步</translation>
    </message>
    <message>
      <source>next, previous card, operation or token</source>
      <translation>下一个、上一个卡片、运算或词元</translation>
    </message>
    <message>
      <source>no cache</source>
      <translation>无缓存</translation>
    </message>
    <message>
      <source>no cache: all redone</source>
      <translation>无缓存：全部重算</translation>
    </message>
    <message>
      <source>no cross-attention: with no encoder, the prompt is read here too</source>
      <translation>没有交叉注意力：没有编码器，提示词也在这里读取</translation>
    </message>
    <message>
      <source>no task</source>
      <translation>无任务</translation>
    </message>
    <message>
      <source>no task: the text as typed</source>
      <translation>无任务：按原样输入</translation>
    </message>
    <message>
      <source>no {value}-gram copied from the source</source>
      <translation>不照抄原文中的 {value}-gram</translation>
    </message>
    <message>
      <source>no {value}-gram twice</source>
      <translation>{value}-gram 不得重复</translation>
    </message>
    <message>
      <source>none</source>
      <translation>无</translation>
    </message>
    <message>
      <source>norm</source>
      <translation>归一化</translation>
    </message>
    <message>
      <source>norm(k), rotated</source>
      <translation>norm(k)，旋转后</translation>
    </message>
    <message>
      <source>norm(q), rotated</source>
      <translation>norm(q)，旋转后</translation>
    </message>
    <message>
      <source>norms</source>
      <translation>归一化</translation>
    </message>
    <message>
      <source>not as the first token: {value}</source>
      <translation>不能作为第一个词元：{value}</translation>
    </message>
    <message>
      <source>not divided</source>
      <translation>未缩放</translation>
    </message>
    <message>
      <source>not finite</source>
      <translation>非有限数</translation>
    </message>
    <message>
      <source>not in use; it would hold {total}</source>
      <translation>未使用；若使用将占 {total}</translation>
    </message>
    <message>
      <source>npz of all the attention</source>
      <translation>npz（全部注意力）</translation>
    </message>
    <message>
      <source>numbers for a position</source>
      <translation>每个位置所含的数</translation>
    </message>
    <message>
      <source>numbers in a head</source>
      <translation>每个头的维度</translation>
    </message>
    <message>
      <source>numbers in a vector</source>
      <translation>向量的维度</translation>
    </message>
    <message>
      <source>numbers in each</source>
      <translation>每个所含的数</translation>
    </message>
    <message>
      <source>numbers that aren't finite, and a softmax over the wrong axis</source>
      <translation>非有限的数值，以及 softmax 用错了轴</translation>
    </message>
    <message>
      <source>one beam's own</source>
      <translation>一个束独有</translation>
    </message>
    <message>
      <source>one head through the layers</source>
      <translation>同一个头的各层</translation>
    </message>
    <message>
      <source>one layer's heads</source>
      <translation>一层的所有头</translation>
    </message>
    <message>
      <source>one vector for each token</source>
      <translation>每个词元一个向量</translation>
    </message>
    <message>
      <source>option</source>
      <translation>选项</translation>
    </message>
    <message>
      <source>or type a token</source>
      <translation>或输入一个词元</translation>
    </message>
    <message>
      <source>output</source>
      <translation>输出</translation>
    </message>
    <message>
      <source>output layer</source>
      <translation>输出层</translation>
    </message>
    <message>
      <source>outputs that loop, stutter, end early or never end</source>
      <translation>输出循环、结巴、过早结束或永不结束</translation>
    </message>
    <message>
      <source>pages</source>
      <translation>切换页面</translation>
    </message>
    <message>
      <source>parameters</source>
      <translation>参数</translation>
    </message>
    <message>
      <source>part</source>
      <translation>部件</translation>
    </message>
    <message>
      <source>part of the map</source>
      <translation>仅显示局部</translation>
    </message>
    <message>
      <source>past: masked</source>
      <translation>过去：已遮住</translation>
    </message>
    <message>
      <source>pin this map</source>
      <translation>固定此图</translation>
    </message>
    <message>
      <source>placeholder</source>
      <translation>占位符</translation>
    </message>
    <message>
      <source>play or pause</source>
      <translation>播放或暂停</translation>
    </message>
    <message>
      <source>position {n}</source>
      <translation>位置 {n}</translation>
    </message>
    <message>
      <source>positions</source>
      <translation>位置编码</translation>
    </message>
    <message>
      <source>positions kept</source>
      <translation>保留的位置</translation>
    </message>
    <message>
      <source>positions read so far</source>
      <translation>已读入的位置数</translation>
    </message>
    <message>
      <source>positions, on average</source>
      <translation>平均保留的位置</translation>
    </message>
    <message>
      <source>post-norm</source>
      <translation>后置归一化</translation>
    </message>
    <message>
      <source>pre-norm</source>
      <translation>前置归一化</translation>
    </message>
    <message>
      <source>predicts</source>
      <translation>预测</translation>
    </message>
    <message>
      <source>predicts each token at a placeholder that it adds, and not at the token before.</source>
      <translation>它在自己添加的占位符处预测每个词元，而不是在前一个词元处。</translation>
    </message>
    <message>
      <source>previous token</source>
      <translation>前一词元</translation>
    </message>
    <message>
      <source>probability</source>
      <translation>概率</translation>
    </message>
    <message>
      <source>projected</source>
      <translation>投影后</translation>
    </message>
    <message>
      <source>prompt</source>
      <translation>提示词</translation>
    </message>
    <message>
      <source>pruned</source>
      <translation>剪掉</translation>
    </message>
    <message>
      <source>q before its rotation</source>
      <translation>旋转之前的 q</translation>
    </message>
    <message>
      <source>queries and keys</source>
      <translation>查询和键</translation>
    </message>
    <message>
      <source>rank of “{token}”</source>
      <translation>“{token}”的排名</translation>
    </message>
    <message>
      <source>read from the cache</source>
      <translation>从缓存读取</translation>
    </message>
    <message>
      <source>reads</source>
      <translation>读入</translation>
    </message>
    <message>
      <source>reads (shifted right)</source>
      <translation>读入（右移一位）</translation>
    </message>
    <message>
      <source>reads its source without a cross-attention that can be drawn.</source>
      <translation>它读取源文本时没有可绘制的交叉注意力。</translation>
    </message>
    <message>
      <source>reads → predicts</source>
      <translation>读入 → 预测</translation>
    </message>
    <message>
      <source>relative</source>
      <translation>相对位置</translation>
    </message>
    <message>
      <source>removes none</source>
      <translation>不去掉任何词元</translation>
    </message>
    <message>
      <source>removes {n:,}, with {share}</source>
      <translation>去掉 {n:,} 个，占 {share}</translation>
    </message>
    <message>
      <source>rotary</source>
      <translation>旋转位置</translation>
    </message>
    <message>
      <source>sampling draws “{token}”, which has probability {p}</source>
      <translation>采样抽到“{token}”，其概率为 {p}</translation>
    </message>
    <message>
      <source>sampling: below 1 sharpens the distribution, above 1 flattens it</source>
      <translation>采样：小于 1 使分布更尖锐，大于 1 使其更平坦</translation>
    </message>
    <message>
      <source>sampling: draw from the k likeliest tokens; 0 is off</source>
      <translation>采样：只从概率最高的 k 个词元中抽取；0 为关闭</translation>
    </message>
    <message>
      <source>sampling: draw from the likeliest tokens that add up to p; 1 is off</source>
      <translation>采样：只从累计概率达到 p 的最可能词元中抽取；1 为关闭</translation>
    </message>
    <message>
      <source>sampling: drop tokens below this share of the top one's chance; 0 is off</source>
      <translation>采样：去掉概率不到第一名这一比例的词元；0 表示关闭</translation>
    </message>
    <message>
      <source>sampling: the same seed gives the same run</source>
      <translation>采样：种子相同，结果就相同</translation>
    </message>
    <message>
      <source>saved run</source>
      <translation>运行记录</translation>
    </message>
    <message>
      <source>scale stretched</source>
      <translation>色阶已拉伸</translation>
    </message>
    <message>
      <source>scaled</source>
      <translation>缩放后</translation>
    </message>
    <message>
      <source>score</source>
      <translation>分数</translation>
    </message>
    <message>
      <source>score = Σ ÷ length</source>
      <translation>得分 = Σ ÷ 长度</translation>
    </message>
    <message>
      <source>score = Σ ÷ length to the power {penalty}</source>
      <translation>得分 = Σ ÷ 长度的 {penalty} 次方</translation>
    </message>
    <message>
      <source>scores</source>
      <translation>分数</translation>
    </message>
    <message>
      <source>scroll for more</source>
      <translation>滚动查看更多</translation>
    </message>
    <message>
      <source>scroll to zoom</source>
      <translation>滚动缩放</translation>
    </message>
    <message>
      <source>search tree</source>
      <translation>搜索树</translation>
    </message>
    <message>
      <source>seed</source>
      <translation>种子</translation>
    </message>
    <message>
      <source>seeds {first} to {last}</source>
      <translation>种子 {first} 到 {last}</translation>
    </message>
    <message>
      <source>self</source>
      <translation>自</translation>
    </message>
    <message>
      <source>self, all beams</source>
      <translation>自注意力，所有束</translation>
    </message>
    <message>
      <source>self, one hypothesis</source>
      <translation>自注意力，一个假设</translation>
    </message>
    <message>
      <source>self-attention</source>
      <translation>自注意力</translation>
    </message>
    <message>
      <source>semicolon</source>
      <translation>分号</translation>
    </message>
    <message>
      <source>sentence</source>
      <translation>句子</translation>
    </message>
    <message>
      <source>sentence and next token</source>
      <translation>句子与下一个词元</translation>
    </message>
    <message>
      <source>set HF_TOKEN to a token from huggingface.co/settings/tokens</source>
      <translation>把 HF_TOKEN 设为从 huggingface.co/settings/tokens 获取的令牌</translation>
    </message>
    <message>
      <source>shape</source>
      <translation>规模</translation>
    </message>
    <message>
      <source>share of the step's vector that came from the token</source>
      <translation>这一步的向量中，来自该词元的比例</translation>
    </message>
    <message>
      <source>shares</source>
      <translation>占比</translation>
    </message>
    <message>
      <source>shares; last row against “{other}”</source>
      <translation>占比；最后一行相对于“{other}”</translation>
    </message>
    <message>
      <source>sharpness</source>
      <translation>集中度</translation>
    </message>
    <message>
      <source>should predict</source>
      <translation>应当预测</translation>
    </message>
    <message>
      <source>sink</source>
      <translation>汇聚</translation>
    </message>
    <message>
      <source>sinusoidal</source>
      <translation>正弦</translation>
    </message>
    <message>
      <source>slope of the {value} as the token fades in</source>
      <translation>该词元逐渐加强时，{value}的变化率</translation>
    </message>
    <message>
      <source>source</source>
      <translation>原文</translation>
    </message>
    <message>
      <source>special tokens hidden, rows sum to less than 1</source>
      <translation>已隐藏特殊词元，各行之和小于 1</translation>
    </message>
    <message>
      <source>start or end</source>
      <translation>起止词元</translation>
    </message>
    <message>
      <source>start_id must be given, unless the model is decoder-only (source_vocab=None).</source>
      <translation>必须给出 start_id，除非模型仅有解码器（source_vocab=None）。</translation>
    </message>
    <message>
      <source>step</source>
      <translation>步</translation>
    </message>
    <message>
      <source>step {n}</source>
      <translation>第 {n} 步</translation>
    </message>
    <message>
      <source>step {step}, operation {n} of {count}</source>
      <translation>第 {step} 步，运算 {n} / {count}</translation>
    </message>
    <message>
      <source>steps count from 1, or from -1 for the last.</source>
      <translation>步数从 1 算起，或从 -1（最后一步）倒数。</translation>
    </message>
    <message>
      <source>steps of training</source>
      <translation>训练步数</translation>
    </message>
    <message>
      <source>stop after this many steps</source>
      <translation>走完这么多步就停止</translation>
    </message>
    <message>
      <source>switch between beams and branches</source>
      <translation>切换束与分支</translation>
    </message>
    <message>
      <source>switched off</source>
      <translation>已关闭</translation>
    </message>
    <message>
      <source>tab</source>
      <translation>制表符</translation>
    </message>
    <message>
      <source>target</source>
      <translation>目标</translation>
    </message>
    <message>
      <source>texts at once</source>
      <translation>同时处理的文本</translation>
    </message>
    <message>
      <source>that token's probability</source>
      <translation>该词元的概率</translation>
    </message>
    <message>
      <source>the attention</source>
      <translation>注意力</translation>
    </message>
    <message>
      <source>the best allowed token is “{token}”, with probability {p}</source>
      <translation>允许的词元中最好的是“{token}”，概率为 {p}</translation>
    </message>
    <message>
      <source>the checkpoint's examples</source>
      <translation>检查点自带的例句</translation>
    </message>
    <message>
      <source>the choice</source>
      <translation>所选词元</translation>
    </message>
    <message>
      <source>the chosen token is read next</source>
      <translation>选中的词元将被读入</translation>
    </message>
    <message>
      <source>the controls, the views, the lessons</source>
      <translation>控件、视图、课程</translation>
    </message>
    <message>
      <source>the cosine of each angle</source>
      <translation>各个角度的余弦</translation>
    </message>
    <message>
      <source>the cross head puts {share} on “{focus}”</source>
      <translation>交叉注意力头把 {share} 放在“{focus}”上</translation>
    </message>
    <message>
      <source>the cross head's weight on it</source>
      <translation>交叉注意力头给它的权重</translation>
    </message>
    <message>
      <source>the cross part</source>
      <translation>交叉部分</translation>
    </message>
    <message>
      <source>the cross-attention</source>
      <translation>交叉注意力</translation>
    </message>
    <message>
      <source>the decoder's layers</source>
      <translation>解码器的层数</translation>
    </message>
    <message>
      <source>the encoder, operation {n} of {count}</source>
      <translation>编码器，第 {n} 个运算，共 {count} 个</translation>
    </message>
    <message>
      <source>the feed-forward's width</source>
      <translation>前馈网络的宽度</translation>
    </message>
    <message>
      <source>the final model</source>
      <translation>最终模型</translation>
    </message>
    <message>
      <source>the first maps</source>
      <translation>前几张图</translation>
    </message>
    <message>
      <source>the first sample</source>
      <translation>第一个样例</translation>
    </message>
    <message>
      <source>the first {count} of {width} numbers of each vector</source>
      <translation>每个向量 {width} 个数中的前 {count} 个</translation>
    </message>
    <message>
      <source>the first {count} tokens</source>
      <translation>前 {count} 个词元</translation>
    </message>
    <message>
      <source>the heads</source>
      <translation>注意力头</translation>
    </message>
    <message>
      <source>the heads on average put {share} on “{focus}”</source>
      <translation>各头平均把 {share} 放在“{focus}”上</translation>
    </message>
    <message>
      <source>the input so far</source>
      <translation>目前的输入</translation>
    </message>
    <message>
      <source>the labels</source>
      <translation>标签</translation>
    </message>
    <message>
      <source>the largest entries of {vector}</source>
      <translation>{vector} 中最大的分量</translation>
    </message>
    <message>
      <source>the likeliest token</source>
      <translation>最可能的词元</translation>
    </message>
    <message>
      <source>the likeliest's probability</source>
      <translation>最可能词元的概率</translation>
    </message>
    <message>
      <source>the maps that I pinned</source>
      <translation>我固定的图</translation>
    </message>
    <message>
      <source>the menu</source>
      <translation>菜单</translation>
    </message>
    <message>
      <source>the model</source>
      <translation>模型给出</translation>
    </message>
    <message>
      <source>the model has a window of its own</source>
      <translation>模型自带窗口</translation>
    </message>
    <message>
      <source>the model predicts “{token}” with probability {p}</source>
      <translation>模型以 {p} 的概率预测“{token}”</translation>
    </message>
    <message>
      <source>the model's own output</source>
      <translation>模型自己的输出</translation>
    </message>
    <message>
      <source>the next input</source>
      <translation>下一个输入</translation>
    </message>
    <message>
      <source>the next or previous card, operation or token</source>
      <translation>下一个或上一个卡片、运算或词元</translation>
    </message>
    <message>
      <source>the number of beams</source>
      <translation>束的数量</translation>
    </message>
    <message>
      <source>the output ends here</source>
      <translation>输出到此结束</translation>
    </message>
    <message>
      <source>the present sentence</source>
      <translation>当前句子</translation>
    </message>
    <message>
      <source>the recipe</source>
      <translation>训练配方</translation>
    </message>
    <message>
      <source>the same in several beams</source>
      <translation>几个束中相同</translation>
    </message>
    <message>
      <source>the searches</source>
      <translation>搜索过程</translation>
    </message>
    <message>
      <source>the second likeliest token</source>
      <translation>第二可能的词元</translation>
    </message>
    <message>
      <source>the second's probability</source>
      <translation>第二可能词元的概率</translation>
    </message>
    <message>
      <source>the self head puts {share} on “{focus}”</source>
      <translation>自注意力头把 {share} 放在“{focus}”上</translation>
    </message>
    <message>
      <source>the self head's weight on it</source>
      <translation>自注意力头给它的权重</translation>
    </message>
    <message>
      <source>the self head's weight on the future</source>
      <translation>自注意力头给未来位置的权重</translation>
    </message>
    <message>
      <source>the self part so far</source>
      <translation>目前的自注意力部分</translation>
    </message>
    <message>
      <source>the self-attention</source>
      <translation>自注意力</translation>
    </message>
    <message>
      <source>the sound model</source>
      <translation>正常的模型</translation>
    </message>
    <message>
      <source>the source</source>
      <translation>原文</translation>
    </message>
    <message>
      <source>the source's keys and values, made once</source>
      <translation>原文的键和值，只算一次</translation>
    </message>
    <message>
      <source>the source's number of tokens</source>
      <translation>原文的词元数</translation>
    </message>
    <message>
      <source>the target is the model's own output</source>
      <translation>目标是模型自己的输出</translation>
    </message>
    <message>
      <source>the temperature</source>
      <translation>温度</translation>
    </message>
    <message>
      <source>the token that it reads</source>
      <translation>读入的词元</translation>
    </message>
    <message>
      <source>the token that it writes</source>
      <translation>写出的词元</translation>
    </message>
    <message>
      <source>the token that the cross head weighs most</source>
      <translation>交叉注意力头最看重的词元</translation>
    </message>
    <message>
      <source>the token that the self head weighs most</source>
      <translation>自注意力头最看重的词元</translation>
    </message>
    <message>
      <source>the top tokens</source>
      <translation>候选词元</translation>
    </message>
    <message>
      <source>the tree</source>
      <translation>树</translation>
    </message>
    <message>
      <source>the walk</source>
      <translation>逐步拆解</translation>
    </message>
    <message>
      <source>the whole model</source>
      <translation>整个模型</translation>
    </message>
    <message>
      <source>the whole output</source>
      <translation>完整输出</translation>
    </message>
    <message>
      <source>the window</source>
      <translation>整个窗口</translation>
    </message>
    <message>
      <source>their sum</source>
      <translation>求和</translation>
    </message>
    <message>
      <source>their sum: what “{token}” takes away</source>
      <translation>总和：“{token}”得到的东西</translation>
    </message>
    <message>
      <source>this beam takes “{token}”, which has probability {p}</source>
      <translation>这条束选了“{token}”，其概率为 {p}</translation>
    </message>
    <message>
      <source>tints are the mean of each layer's heads</source>
      <translation>颜色是每层各头的平均</translation>
    </message>
    <message>
      <source>to the end</source>
      <translation>显示到结尾</translation>
    </message>
    <message>
      <source>tokenizer_config.json sets {option}, but that token is not added: as in transformers, tokenizer.json decides. Type the token if the model needs it.</source>
      <translation>tokenizer_config.json 设置了 {option}，但该词元不会被添加：与 transformers 一样，以 tokenizer.json 为准。如果模型需要它，请自行输入。</translation>
    </message>
    <message>
      <source>tokens hidden</source>
      <translation>已隐藏词元</translation>
    </message>
    <message>
      <source>tokens in the vocabulary</source>
      <translation>词表大小</translation>
    </message>
    <message>
      <source>top candidates</source>
      <translation>最可能的候选</translation>
    </message>
    <message>
      <source>top predictions</source>
      <translation>最可能的预测</translation>
    </message>
    <message>
      <source>top {k}</source>
      <translation>前 {k} 个</translation>
    </message>
    <message>
      <source>torch {version} can't run on the {device} device here: {failure}.</source>
      <translation>torch {version} 无法在这里的 {device} 设备上运行：{failure}。</translation>
    </message>
    <message>
      <source>torch {version} can't use this machine's {card} or its driver, so the CPU does the work.</source>
      <translation>torch {version} 无法使用本机的 {card} 或其驱动程序，所以由 CPU 计算。</translation>
    </message>
    <message>
      <source>torch {version} finds no {device} device here.</source>
      <translation>torch {version} 在这里找不到 {device} 设备。</translation>
    </message>
    <message>
      <source>torch's fused path gives other outputs than the ordinary one, which training uses and which is drawn. Check that cross-attention is given memory_key_padding_mask.</source>
      <translation>torch 的融合路径与普通路径的输出不同；训练所用的和这里画出的都是普通路径。请检查是否把 memory_key_padding_mask 传给了交叉注意力。</translation>
    </message>
    <message>
      <source>training step</source>
      <translation>训练步</translation>
    </message>
    <message>
      <source>transformers can't take this model's gradient. Occlusion needs none.</source>
      <translation>transformers 无法计算此模型的梯度。遮挡法不需要梯度。</translation>
    </message>
    <message>
      <source>transformers has no cache for this model that gives what a whole pass does, so each step reads everything again.</source>
      <translation>transformers 没有能让此模型得到与完整计算相同结果的缓存，所以每一步都重新读取全部内容。</translation>
    </message>
    <message>
      <source>type a sentence</source>
      <translation>输入句子</translation>
    </message>
    <message>
      <source>type, then Enter</source>
      <translation>输入后按回车</translation>
    </message>
    <message>
      <source>underline: how sure</source>
      <translation>下划线：把握程度</translation>
    </message>
    <message>
      <source>unknown operation “{operation}”. Write PART:LAYER:NAME, as in cross:0:softmax.</source>
      <translation>未知的运算“{operation}”。请写成 PART:LAYER:NAME，例如 cross:0:softmax。</translation>
    </message>
    <message>
      <source>unknown {role} “{unknown}”. Choose from: {list}.</source>
      <translation>未知的{role}“{unknown}”。可选：{list}。</translation>
    </message>
    <message>
      <source>unpin this map</source>
      <translation>取消固定此图</translation>
    </message>
    <message>
      <source>untrained</source>
      <translation>未训练</translation>
    </message>
    <message>
      <source>untrained, Chinese characters to English letters</source>
      <translation>未训练，汉字到英文字母</translation>
    </message>
    <message>
      <source>untrained, the original paper's size</source>
      <translation>未训练，原论文的规模</translation>
    </message>
    <message>
      <source>unused</source>
      <translation>闲置</translation>
    </message>
    <message>
      <source>view</source>
      <translation>视图</translation>
    </message>
    <message>
      <source>vocabulary</source>
      <translation>词表</translation>
    </message>
    <message>
      <source>weight</source>
      <translation>权重</translation>
    </message>
    <message>
      <source>weighted values</source>
      <translation>加权的值</translation>
    </message>
    <message>
      <source>weights</source>
      <translation>权重</translation>
    </message>
    <message>
      <source>weights × V</source>
      <translation>权重 × V</translation>
    </message>
    <message>
      <source>what a step adds</source>
      <translation>每步增加的大小</translation>
    </message>
    <message>
      <source>what head 0 adds to each score</source>
      <translation>头 0 给各分数加的数</translation>
    </message>
    <message>
      <source>what the layers get</source>
      <translation>交给各层的向量</translation>
    </message>
    <message>
      <source>where it stands</source>
      <translation>它在哪里</translation>
    </message>
    <message>
      <source>where the head looked</source>
      <translation>这个头看向哪里</translation>
    </message>
    <message>
      <source>which cross head</source>
      <translation>哪个交叉注意力头</translation>
    </message>
    <message>
      <source>which self head</source>
      <translation>哪个自注意力头</translation>
    </message>
    <message>
      <source>which token it is</source>
      <translation>它是哪个词元</translation>
    </message>
    <message>
      <source>why this token?</source>
      <translation>为什么是这个词元？</translation>
    </message>
    <message>
      <source>why?</source>
      <translation>为何</translation>
    </message>
    <message>
      <source>width</source>
      <translation>宽度</translation>
    </message>
    <message>
      <source>window {n:,}</source>
      <translation>窗口 {n:,}</translation>
    </message>
    <message>
      <source>winner</source>
      <translation>胜出</translation>
    </message>
    <message>
      <source>winning</source>
      <translation>胜出</translation>
    </message>
    <message>
      <source>with no cache, all of these would be computed again</source>
      <translation>没有缓存，这些都得重算一遍</translation>
    </message>
    <message>
      <source>with no cache: all again</source>
      <translation>无缓存：全部重算</translation>
    </message>
    <message>
      <source>word by word</source>
      <translation>逐词释义</translation>
    </message>
    <message>
      <source>word-by-word glosses on or off</source>
      <translation>开关逐词释义</translation>
    </message>
    <message>
      <source>words merged</source>
      <translation>已合并成词</translation>
    </message>
    <message>
      <source>worse</source>
      <translation>更差</translation>
    </message>
    <message>
      <source>would rather say</source>
      <translation>更想说</translation>
    </message>
    <message>
      <source>would say</source>
      <translation>此时会说</translation>
    </message>
    <message>
      <source>you take “{token}”, which has probability {p}</source>
      <translation>你选了“{token}”，其概率为 {p}</translation>
    </message>
    <message>
      <source>you took “{token}” at step {n}</source>
      <translation>你在第 {n} 步选了“{token}”</translation>
    </message>
    <message>
      <source>your branch</source>
      <translation>你的分支</translation>
    </message>
    <message>
      <source>your choice</source>
      <translation>你的选择</translation>
    </message>
    <message>
      <source>zoom and pan the heatmap or chart that has the focus</source>
      <translation>缩放、平移获得焦点的热力图或图表</translation>
    </message>
    <message>
      <source>{blank}, line {line}: this line is blank, but not in the other file.</source>
      <translation>{blank} 第 {line} 行：这一行是空的，但在另一个文件中不是。</translation>
    </message>
    <message>
      <source>{count:,} of {total:,} outputs are far too short, as in “{output}” for “{source}”.</source>
      <translation>{total:,} 个输出中有 {count:,} 个过短，例如“{source}”得到“{output}”。</translation>
    </message>
    <message>
      <source>{count:,} of {total:,} outputs loop, as in “{output}”.</source>
      <translation>{total:,} 个输出中有 {count:,} 个陷入循环，例如“{output}”。</translation>
    </message>
    <message>
      <source>{count:,} of {total:,} outputs reach the step limit with no end token, as in “{output}”.</source>
      <translation>{total:,} 个输出中有 {count:,} 个到达步数上限仍没有结束词元，例如“{output}”。</translation>
    </message>
    <message>
      <source>{count:,} of {total:,} outputs say a word or phrase three times in a row, as in “{output}”.</source>
      <translation>{total:,} 个输出中有 {count:,} 个把同一个词或短语连说三遍，例如“{output}”。</translation>
    </message>
    <message>
      <source>{count} heads</source>
      <translation>{count} 个头</translation>
    </message>
    <message>
      <source>{count} heads ({shared} KV)</source>
      <translation>{count} 个头（{shared} KV）</translation>
    </message>
    <message>
      <source>{count} layers</source>
      <translation>{count} 层</translation>
    </message>
    <message>
      <source>{count} look most at “{token}”</source>
      <translation>{count} 个最看重“{token}”</translation>
    </message>
    <message>
      <source>{count} of the {layers} layers still have it</source>
      <translation>{layers} 层中还有 {count} 层保留着它</translation>
    </message>
    <message>
      <source>{count} of {width}</source>
      <translation>{count} / {width}</translation>
    </message>
    <message>
      <source>{count} parameters</source>
      <translation>{count} 个参数</translation>
    </message>
    <message>
      <source>{count} rest on {tokens} (grey)</source>
      <translation>{count} 个停在{tokens}上（灰色）</translation>
    </message>
    <message>
      <source>{count} template tokens folded: columns added up</source>
      <translation>已折叠 {count} 个模板词元：各列相加</translation>
    </message>
    <message>
      <source>{count} tokens</source>
      <translation>{count} 个词元</translation>
    </message>
    <message>
      <source>{done} of {count} scored</source>
      <translation>已评分 {done} 个，共 {count} 个</translation>
    </message>
    <message>
      <source>{dtype} of shape {shape}</source>
      <translation>形状为 {shape} 的 {dtype}</translation>
    </message>
    <message>
      <source>{evidence} No layer masks padding. That is a fault only if batches are run without a mask too.</source>
      <translation>{evidence}没有任何一层遮住填充。只有成批运行时也不加掩码，这才算错误。</translation>
    </message>
    <message>
      <source>{folder} already holds a checkpoint.</source>
      <translation>{folder} 中已有检查点。</translation>
    </message>
    <message>
      <source>{folder} already holds a checkpoint. Choose another folder, or pass --overwrite.</source>
      <translation>{folder} 中已有检查点。请另选文件夹，或加上 --overwrite。</translation>
    </message>
    <message>
      <source>{folder} exists and is not an attnscope checkpoint. Choose a new or empty folder.</source>
      <translation>{folder} 已存在，且不是 attnscope 的检查点。请选择新的或空的文件夹。</translation>
    </message>
    <message>
      <source>{folder} has format version {version}, and this attnscope reads up to version {known}. Update attnscope.</source>
      <translation>{folder} 的格式版本是 {version}，而此 attnscope 最高只能读取版本 {known}。请更新 attnscope。</translation>
    </message>
    <message>
      <source>{folder} holds no files of weights.</source>
      <translation>{folder} 中没有权重文件。</translation>
    </message>
    <message>
      <source>{folder} holds the tensor {name} twice.</source>
      <translation>{folder} 中的张量 {name} 出现了两次。</translation>
    </message>
    <message>
      <source>{folder} is not a checkpoint: it has no config.json.</source>
      <translation>{folder} 不是检查点：它没有 config.json。</translation>
    </message>
    <message>
      <source>{folder} is the working folder. Save the checkpoint to a folder of its own.</source>
      <translation>{folder} 是当前工作文件夹。请把检查点保存到单独的文件夹。</translation>
    </message>
    <message>
      <source>{heads} heads can't be grouped evenly on {key_heads} key-value heads.</source>
      <translation>{heads} 个头无法平均分给 {key_heads} 个键值头。</translation>
    </message>
    <message>
      <source>{heads} heads share {groups}</source>
      <translation>{heads} 个头共用 {groups} 套</translation>
    </message>
    <message>
      <source>{kind} {where} off</source>
      <translation>已关闭{kind} {where}</translation>
    </message>
    <message>
      <source>{left_out:,} couldn't be read.</source>
      <translation>{left_out:,} 句无法读入。</translation>
    </message>
    <message>
      <source>{measure} on {file}</source>
      <translation>{file} 上的 {measure}</translation>
    </message>
    <message>
      <source>{model_id} is gated. Accept its licence on huggingface.co, then {sign_in}.</source>
      <translation>{model_id} 需要授权。请先在 huggingface.co 上接受其许可，然后{sign_in}。</translation>
    </message>
    <message>
      <source>{n:,} left</source>
      <translation>剩 {n:,} 个</translation>
    </message>
    <message>
      <source>{n:,} tokens</source>
      <translation>{n:,} 个词元</translation>
    </message>
    <message>
      <source>{name} already exists.</source>
      <translation>{name} 已存在。</translation>
    </message>
    <message>
      <source>{name} has no chat template. Turn chat off to give the text as it is.</source>
      <translation>{name} 没有对话模板。关闭对话即可按原样输入文本。</translation>
    </message>
    <message>
      <source>{name} has no decoder_start_token_id among its {vocabulary:,} tokens.</source>
      <translation>{name} 的 {vocabulary:,} 个词元中没有 decoder_start_token_id。</translation>
    </message>
    <message>
      <source>{name} has no language tokens, so it takes no source or target language.</source>
      <translation>{name} 没有语言词元，因此不能指定源语言或目标语言。</translation>
    </message>
    <message>
      <source>{name} has no score. {reason}</source>
      <translation>{name} 没有得分。{reason}</translation>
    </message>
    <message>
      <source>{name} has no snapshot at step {step}. It has: {list}.</source>
      <translation>{name} 没有第 {step} 步的快照。现有的是：{list}。</translation>
    </message>
    <message>
      <source>{name} has no snapshot “{key}”. It has: {list}.</source>
      <translation>{name} 没有快照“{key}”。现有快照：{list}。</translation>
    </message>
    <message>
      <source>{name} has no snapshots.</source>
      <translation>{name} 没有快照。</translation>
    </message>
    <message>
      <source>{name} has no token {unknown} to force or ban.</source>
      <translation>{name} 没有可强制或禁用的词元 {unknown}。</translation>
    </message>
    <message>
      <source>{name} has no tokenizer (tokenizer.json or the like), and neither has the folder above it or a base model. Name the one that it was trained with, as a folder or a Hugging Face id, with --tokenizer.</source>
      <translation>{name} 没有分词器（tokenizer.json 之类），其上级文件夹和基础模型也没有。请用 --tokenizer 指明训练时所用的分词器（文件夹或 Hugging Face 名称）。</translation>
    </message>
    <message>
      <source>{name} has no tokens for much of this text, such as {list}, and keeps its vocabulary. Train a new model instead.</source>
      <translation>这些文本中有很多字符是 {name} 的词表里没有的，例如 {list}，而继续训练不会改变词表。请改为训练一个新模型。</translation>
    </message>
    <message>
      <source>{name} has no weights: neither {first} nor {second}, whole or in shards.</source>
      <translation>{name} 没有权重：既没有 {first}，也没有 {second}（完整或分片的都没有）。</translation>
    </message>
    <message>
      <source>{name} has room for {room:,} steps here, which is less than min-steps.</source>
      <translation>{name} 在这里只能走 {room:,} 步，少于最少步数（min-steps）。</translation>
    </message>
    <message>
      <source>{name} has {key} = {has}, and going on from it can't make that {wanted}.</source>
      <translation>{name} 的 {key} = {has}，继续训练不能把它改为 {wanted}。</translation>
    </message>
    <message>
      <source>{name} holds weights, but not the code that uses them or the tokenizer, and models with the same tensors often compute different attention. An adapter, a short Python file that builds your model, lets attnscope run your own code.</source>
      <translation>{name} 只有权重，没有使用它们的代码和分词器，而张量相同的模型算出的注意力常常不同。适配器是一个构建你的模型的简短 Python 文件，能让 attnscope 运行你自己的代码。</translation>
    </message>
    <message>
      <source>{name} is a LoRA for {task}, which writes no text, so there is nothing to decode.</source>
      <translation>{name} 是用于 {task} 的 LoRA，不生成文本，因此没有可解码的内容。</translation>
    </message>
    <message>
      <source>{name} is a LoRA for “{base}”, and there is no such model here. Put its folder or its Hugging Face id under base_model_name_or_path in {path}.</source>
      <translation>{name} 是“{base}”的 LoRA，但这里没有该模型。请在 {path} 的 base_model_name_or_path 中填入它的文件夹或 Hugging Face 名称。</translation>
    </message>
    <message>
      <source>{name} is a file. A checkpoint is a folder with config.json, model.safetensors and tokenizer.json.</source>
      <translation>{name} 是一个文件。检查点应是含有 config.json、model.safetensors 和 tokenizer.json 的文件夹。</translation>
    </message>
    <message>
      <source>{name} is a peft adapter of type {kind}, which can't be merged into the weights as a LoRA can.</source>
      <translation>{name} 是 {kind} 类型的 peft 适配器，不能像 LoRA 那样合并到权重中。</translation>
    </message>
    <message>
      <source>{name} is a {built_as}: it reads text but writes none, so there is nothing to decode.</source>
      <translation>{name} 是 {built_as}：它只读不写，没有可解码的内容。</translation>
    </message>
    <message>
      <source>{name} is a “{kind}” model, which only the code in its own repository can run, and attnscope never runs that. If you trust the code, an adapter of yours can import it.</source>
      <translation>{name} 是“{kind}”模型，只有其仓库自带的代码才能运行它，而 attnscope 从不运行这类代码。如果你信任该代码，可以在自己的适配器中导入它。</translation>
    </message>
    <message>
      <source>{name} is a “{kind}” model, which transformers can't write text with, so there is nothing to decode.</source>
      <translation>{name} 是“{kind}”模型，transformers 不能用它生成文本，因此没有可解码的内容。</translation>
    </message>
    <message>
      <source>{name} is a “{kind}” model, which transformers {version} doesn't know. A newer transformers may.</source>
      <translation>{name} 是“{kind}”模型，transformers {version} 不认识它。较新的 transformers 也许可以。</translation>
    </message>
    <message>
      <source>{name} is a “{kind}” model, which {reason}</source>
      <translation>{name} 是“{kind}”模型：{reason}</translation>
    </message>
    <message>
      <source>{name} is a “{kind}” model, whose encoder reads pictures or sound, and attnscope gives a model text.</source>
      <translation>{name} 是“{kind}”模型，其编码器读取图像或声音，而 attnscope 给模型的是文本。</translation>
    </message>
    <message>
      <source>{name} is an activated or a Megatron LoRA, which can't be merged into the weights.</source>
      <translation>{name} 是激活式或 Megatron LoRA，不能合并到权重中。</translation>
    </message>
    <message>
      <source>{name} is an encoder-only model ({kind}): it reads text but writes none, so there is nothing to decode.</source>
      <translation>{name} 是仅有编码器的模型（{kind}）：它只读不写，没有可解码的内容。</translation>
    </message>
    <message>
      <source>{name} is not an adapter: it has no load() that returns an Adapter.</source>
      <translation>{name} 不是适配器：它没有返回 Adapter 的 load()。</translation>
    </message>
    <message>
      <source>{name} is not the checkpoint that made {path}.</source>
      <translation>{name} 不是生成 {path} 的那个检查点。</translation>
    </message>
    <message>
      <source>{name} is quantized (it has a quantization_config), and attnscope computes in float32. Open the model that it was made from.</source>
      <translation>{name} 是量化模型（含有 quantization_config），而 attnscope 以 float32 计算。请打开量化前的模型。</translation>
    </message>
    <message>
      <source>{name} lacks its tokenizer: {wanted}. The tokenizer's save_pretrained writes what is needed, and --tokenizer takes it from another folder or model.</source>
      <translation>{name} 缺少分词器：{wanted}。分词器的 save_pretrained 会写出所需文件，也可用 --tokenizer 从别的文件夹或模型获取。</translation>
    </message>
    <message>
      <source>{name} lacks {shard}, which {first} lists.</source>
      <translation>{name} 缺少 {first} 中列出的 {shard}。</translation>
    </message>
    <message>
      <source>{name} must be a function, not {type}.</source>
      <translation>{name} 必须是函数，而不是 {type}。</translation>
    </message>
    <message>
      <source>{name} must be a list of at least two strings, in which each token stands at its id.</source>
      <translation>{name} 必须是至少含两个字符串的列表，每个词元位于其编号处。</translation>
    </message>
    <message>
      <source>{name} must be a whole number from {lowest} to {highest:,}, not {value!r}.</source>
      <translation>{name} 必须是 {lowest} 到 {highest:,} 之间的整数，而不是 {value!r}。</translation>
    </message>
    <message>
      <source>{name} must be {kind} from {lowest} to {highest}, not {value}.</source>
      <translation>{name} 必须是 {lowest} 到 {highest} 之间的{kind}，而不是 {value}。</translation>
    </message>
    <message>
      <source>{name} needs {needed} for its weights in float32, and only {free} of {place} is free.</source>
      <translation>{name} 的 float32 权重需要 {needed}，而可用{place}只有 {free}。</translation>
    </message>
    <message>
      <source>{name} opens on layer {layer}, head {head}, which it doesn't have.</source>
      <translation>{name} 设定从第 {layer} 层第 {head} 头打开，但它没有这个头。</translation>
    </message>
    <message>
      <source>{name}: the best</source>
      <translation>{name}：最佳</translation>
    </message>
    <message>
      <source>{name}: {task}, {size} MB</source>
      <translation>{name}：{task}，{size} MB</translation>
    </message>
    <message>
      <source>{name}: {task}, {size} MB to download</source>
      <translation>{name}：{task}，需下载 {size} MB</translation>
    </message>
    <message>
      <source>{name}: {total} in all</source>
      <translation>{name}：共 {total}</translation>
    </message>
    <message>
      <source>{n} a second</source>
      <translation>每秒 {n} 步</translation>
    </message>
    <message>
      <source>{n} cards</source>
      <translation>{n} 张卡片</translation>
    </message>
    <message>
      <source>{n} earlier</source>
      <translation>之前 {n} 个</translation>
    </message>
    <message>
      <source>{n} others</source>
      <translation>其余 {n} 个</translation>
    </message>
    <message>
      <source>{old} has been changed elsewhere, or can't be written. Your changes go to {new}.</source>
      <translation>{old} 已在别处被修改，或无法写入。你的修改将保存到 {new}。</translation>
    </message>
    <message>
      <source>{origin} holds the tensor {tensor}, which its config doesn't explain.</source>
      <translation>{origin} 含有其配置中没有的张量 {tensor}。</translation>
    </message>
    <message>
      <source>{origin} lacks the tensor {tensor}, which its config calls for.</source>
      <translation>{origin} 缺少其配置所需的张量 {tensor}。</translation>
    </message>
    <message>
      <source>{pairs} pairs: BLEU {bleu}, chrF {chrf}, loss {loss}</source>
      <translation>{pairs} 个句对：BLEU {bleu}，chrF {chrf}，损失 {loss}</translation>
    </message>
    <message>
      <source>{part} adds most to the logit of “{token}”: {value}, of {total} in all.</source>
      <translation>{part} 给“{token}”的 logit 加得最多：{value}，总数是 {total}。</translation>
    </message>
    <message>
      <source>{part} and the rest don't agree</source>
      <translation>{part}与其余部分不一致</translation>
    </message>
    <message>
      <source>{part} does most for “{token}” against “{other}”: {value}, of {total} in all.</source>
      <translation>在“{token}”与“{other}”之间，{part} 帮得最多：{value}，总数是 {total}。</translation>
    </message>
    <message>
      <source>{path} exists, and a starter never replaces a file. Choose another name.</source>
      <translation>{path} 已存在，而模板从不覆盖文件。请换一个名称。</translation>
    </message>
    <message>
      <source>{path} has format version {version}, which needs a newer attnscope.</source>
      <translation>{path} 的格式版本是 {version}，需要更新版本的 attnscope。</translation>
    </message>
    <message>
      <source>{path} has no cards.</source>
      <translation>{path} 没有卡片。</translation>
    </message>
    <message>
      <source>{path} has no column “{name}”. It has: {list}.</source>
      <translation>{path} 没有“{name}”这一列。它的列有：{list}。</translation>
    </message>
    <message>
      <source>{path} has no tabs, and its commas look like those of sentences. Put a tab between each source and target or, if the commas do separate them, end the file's name in .csv.</source>
      <translation>{path} 中没有制表符，而其中的逗号像是句子里的逗号。请在原文和目标句之间加制表符；如果确实以逗号分隔，请让文件名以 .csv 结尾。</translation>
    </message>
    <message>
      <source>{path} has no weights under {keys}. It has them under: {list}.</source>
      <translation>{path} 的 {keys} 下没有权重。权重位于：{list}。</translation>
    </message>
    <message>
      <source>{path} has the columns {list}, and it isn't clear which two are the pair. Call those “source” and “target”, or name them with --columns on the command line.</source>
      <translation>{path} 的列有 {list}，无法确定哪两列是句对。请把那两列命名为“source”和“target”，或在命令行用 --columns 指定。</translation>
    </message>
    <message>
      <source>{path} holds NUL bytes, so it is not UTF-8 text. {advice}</source>
      <translation>{path} 含有 NUL 字节，不是 UTF-8 文本。{advice}</translation>
    </message>
    <message>
      <source>{path} holds more than {limit} MiB of text, which is the limit.</source>
      <translation>{path} 的文本超过了 {limit} MiB 的上限。</translation>
    </message>
    <message>
      <source>{path} holds no pairs. Each line needs a source, a tab and a target.</source>
      <translation>{path} 中没有句对。每行应依次为原文、制表符和目标句。</translation>
    </message>
    <message>
      <source>{path} holds no sentences.</source>
      <translation>{path} 中没有句子。</translation>
    </message>
    <message>
      <source>{path} holds no weights of a model.</source>
      <translation>{path} 中没有模型的权重。</translation>
    </message>
    <message>
      <source>{path} is a document in the {format} format. Save it as UTF-8 text, with a tab between source and target.</source>
      <translation>{path} 是 {format} 格式的文档。请另存为 UTF-8 文本，原文和目标句之间用制表符分隔。</translation>
    </message>
    <message>
      <source>{path} is a spreadsheet in the {format} format. Save its sheet as CSV UTF-8, and give that file.</source>
      <translation>{path} 是 {format} 格式的电子表格。请把工作表另存为 CSV UTF-8，再使用那个文件。</translation>
    </message>
    <message>
      <source>{path} is a table. A model with no encoder learns from a file with one text on each line.</source>
      <translation>{path} 是表格。没有编码器的模型要用每行一段文本的文件来训练。</translation>
    </message>
    <message>
      <source>{path} is a table. Give it alone, or give two files with a sentence on each line.</source>
      <translation>{path} 是表格。请单独使用它，或提供两个每行一句的文件。</translation>
    </message>
    <message>
      <source>{path} is an archive in the {format} format. Unpack it, and give the file that is in it.</source>
      <translation>{path} 是 {format} 格式的压缩包。请先解压，再使用其中的文件。</translation>
    </message>
    <message>
      <source>{path} is damaged, or holds more than tensors. Opening it could run code, so attnscope won't.</source>
      <translation>{path} 已损坏，或含有张量以外的内容。打开它可能会执行代码，所以 attnscope 不会打开。</translation>
    </message>
    <message>
      <source>{path} is damaged, or holds something that can't be read without running it. torch.save(model.state_dict(), …) writes a file that can.</source>
      <translation>{path} 已损坏，或含有不运行就无法读取的内容。用 torch.save(model.state_dict(), …) 写出的文件可以读取。</translation>
    </message>
    <message>
      <source>{path} is damaged, or is not a saved attnscope run ({error}).</source>
      <translation>{path} 已损坏，或不是 attnscope 的运行记录（{error}）。</translation>
    </message>
    <message>
      <source>{path} is in the {format} format. Export its pairs as TSV, CSV or JSON Lines, and give that file.</source>
      <translation>{path} 是 {format} 格式。请把句对导出为 TSV、CSV 或 JSON Lines，再使用那个文件。</translation>
    </message>
    <message>
      <source>{path} is larger than 1 MiB, which is the limit for a lesson.</source>
      <translation>{path} 超过了课程文件 1 MiB 的上限。</translation>
    </message>
    <message>
      <source>{path} is larger than {limit} GiB, which is the limit for a saved run.</source>
      <translation>{path} 超过了运行记录 {limit} GiB 的上限。</translation>
    </message>
    <message>
      <source>{path} is missing.</source>
      <translation>找不到 {path}。</translation>
    </message>
    <message>
      <source>{path} is not a saved attnscope run.</source>
      <translation>{path} 不是 attnscope 的运行记录。</translation>
    </message>
    <message>
      <source>{path} is not a state dict: it must hold tensors by name, and nothing else.</source>
      <translation>{path} 不是 state dict：它只能包含按名称存放的张量。</translation>
    </message>
    <message>
      <source>{path} must begin with the tokens {list}.</source>
      <translation>{path} 必须以词元 {list} 开头。</translation>
    </message>
    <message>
      <source>{path} must hold a record for each pair, on a line or in an array.</source>
      <translation>{path} 必须为每个句对提供一条记录，每行一条或放在一个数组中。</translation>
    </message>
    <message>
      <source>{path}, card {n}: {error}</source>
      <translation>{path}，第 {n} 张卡片：{error}</translation>
    </message>
    <message>
      <source>{path}, line {line}: no {side}. Each line needs a source, a {separator} and a target.</source>
      <translation>{path} 第 {line} 行：缺少{side}。每行应依次为原文、{separator}和目标句。</translation>
    </message>
    <message>
      <source>{path}, line {line}: no {side}. Each record needs {name}.</source>
      <translation>{path} 第 {line} 行：缺少{side}。每条记录都需要 {name}。</translation>
    </message>
    <message>
      <source>{path}, line {line}: this is not JSON ({reason}).</source>
      <translation>{path} 第 {line} 行：不是 JSON（{reason}）。</translation>
    </message>
    <message>
      <source>{path}, line {line}: this is not UTF-8. {advice}</source>
      <translation>{path} 第 {line} 行：不是 UTF-8 编码。{advice}</translation>
    </message>
    <message>
      <source>{path}, line {line}: {count} fields instead of {width}. A sentence that holds a {separator} must be in double quotes.</source>
      <translation>{path} 第 {line} 行：有 {count} 个字段，应为 {width} 个。含有{separator}的句子必须放在双引号里。</translation>
    </message>
    <message>
      <source>{path}, line {line}: {error}. In a CSV file, a sentence with quotation marks goes in double quotes, with each of its own doubled ("").</source>
      <translation>{path} 第 {line} 行：{error}。在 CSV 文件中，含引号的句子要放在双引号里，句中的每个双引号写两次（""）。</translation>
    </message>
    <message>
      <source>{path}, line {line}: {width} fields, and no header to say which two are the pair. Add a header with “source” and “target”, or put sentences that hold the separator in double quotes.</source>
      <translation>{path} 第 {line} 行：有 {width} 个字段，却没有表头说明哪两个是句对。请添加含“source”和“target”的表头，或把含分隔符的句子放在双引号里。</translation>
    </message>
    <message>
      <source>{path}, line {second}: one field, as on line {first}, and only one title line is skipped. Each other line needs a source and a target, with a tab, a comma or a semicolon between them.</source>
      <translation>{path} 第 {second} 行：与第 {first} 行一样只有一个字段，而标题最多只跳过一行。其余每行都需要原文和目标句，中间用制表符、逗号或分号隔开。</translation>
    </message>
    <message>
      <source>{reason} --device cpu always works.</source>
      <translation>{reason}--device cpu 总是可用的。</translation>
    </message>
    <message>
      <source>{share} of this row is out of sight</source>
      <translation>这一行有 {share} 在视野之外</translation>
    </message>
    <message>
      <source>{source_path} has {sources:,} lines and {target_path} has {targets:,}; they must be equal.</source>
      <translation>{source_path} 有 {sources:,} 行，而 {target_path} 有 {targets:,} 行；两者必须相等。</translation>
    </message>
    <message>
      <source>{title} (my copy)</source>
      <translation>{title}（我的副本）</translation>
    </message>
    <message>
      <source>{token} evicted</source>
      <translation>已逐出{token}</translation>
    </message>
    <message>
      <source>{total} · +{step} a step</source>
      <translation>{total} · 每步 +{step}</translation>
    </message>
    <message>
      <source>{unknown:,} of {total:,} source tokens are unknown, as in “{text}”.</source>
      <translation>{total:,} 个原文词元中有 {unknown:,} 个是未知词元，例如“{text}”。</translation>
    </message>
    <message>
      <source>{unknown:,} of {total:,} target tokens are unknown, as in “{text}”.</source>
      <translation>{total:,} 个目标词元中有 {unknown:,} 个是未知词元，例如“{text}”。</translation>
    </message>
    <message>
      <source>{value} beams</source>
      <translation>束宽 {value}</translation>
    </message>
    <message>
      <source>{what} attnscope draws Transformers, whose tokens attend by dot products of queries and keys.</source>
      <translation>{what}attnscope 绘制的是 Transformer，其注意力由查询与键的点积算出。</translation>
    </message>
    <message>
      <source>{what} raised {error}</source>
      <translation>{what}抛出了 {error}</translation>
    </message>
    <message>
      <source>{what} tried to exit, with {code!r}. If a script parses arguments or exits when imported, put that part under `if __name__ == '__main__':`.</source>
      <translation>{what}，代码试图以 {code!r} 退出。如果脚本在导入时解析参数或退出，请把那部分放到 `if __name__ == '__main__':` 之下。</translation>
    </message>
    <message>
      <source>·x continues a word</source>
      <translation>·x 表示接续前一个词</translation>
    </message>
    <message>
      <source>“{best}” speaks most for {outcome}, and the {side} has {share} of the evidence.</source>
      <translation>最支持{outcome}的是“{best}”；{side}占证据的 {share}。</translation>
    </message>
    <message>
      <source>“{best}” speaks most for {outcome}, and “{worst}” against; the {side} has {share} of the evidence.</source>
      <translation>最支持{outcome}的是“{best}”，最反对的是“{worst}”；{side}占证据的 {share}。</translation>
    </message>
    <message>
      <source>“{column}” has {share} of the evidence for “{row}”</source>
      <translation>“{column}”占“{row}”的证据的 {share}</translation>
    </message>
    <message>
      <source>“{mistake}” doesn't apply. {reason}</source>
      <translation>“{mistake}”不适用。{reason}</translation>
    </message>
    <message>
      <source>“{model_id}” is neither a folder nor a public model on Hugging Face. If it is private, {sign_in}.</source>
      <translation>“{model_id}”既不是文件夹，也不是 Hugging Face 上的公开模型。如果它是私有模型，请{sign_in}。</translation>
    </message>
    <message>
      <source>“{original}” becomes “{changed}”</source>
      <translation>“{original}”变成“{changed}”</translation>
    </message>
    <message>
      <source>“{row}” puts {weight} on “{column}”</source>
      <translation>“{row}”把 {weight} 的权重放在“{column}”上</translation>
    </message>
    <message>
      <source>“{text}” is not one token of this model.</source>
      <translation>“{text}”不是此模型的单个词元。</translation>
    </message>
    <message>
      <source>“{token}” (id {id}): probability {p}</source>
      <translation>“{token}”（编号 {id}）：概率 {p}</translation>
    </message>
    <message>
      <source>“{token}” hidden</source>
      <translation>已遮住“{token}”</translation>
    </message>
    <message>
      <source>“{token}” is forced, which has probability {p}</source>
      <translation>强制选择“{token}”，其概率为 {p}</translation>
    </message>
    <message>
      <source>“{token}” is what the decoder reads in the next step. That is all that “autoregressive” means.</source>
      <translation>“{token}”就是解码器下一步要读入的词元。所谓“自回归”，不过如此。</translation>
    </message>
    <message>
      <source>“{token}” leads “{other}” by {first} in A, and by {second} in B.</source>
      <translation>“{token}”领先“{other}”的幅度，在 A 中是 {first}，在 B 中是 {second}。</translation>
    </message>
    <message>
      <source>“{token}” rather than “{other}”</source>
      <translation>“{token}”而非“{other}”</translation>
    </message>
    <message>
      <source>“{token}”, layer {layer}</source>
      <translation>“{token}”，第 {layer} 层</translation>
    </message>
    <message>
      <source>“{token}”, layer {layer}: evicted</source>
      <translation>“{token}”，第 {layer} 层：已逐出</translation>
    </message>
    <message>
      <source>“{token}”, position {position}: weight {weight}</source>
      <translation>“{token}”，位置 {position}：权重 {weight}</translation>
    </message>
    <message>
      <source>“{token}”. Its contribution is the length of its weighted value, once projected.</source>
      <translation>“{token}”。它的贡献是其加权值经投影后的长度。</translation>
    </message>
    <message>
      <source>“{token}”: copies held, {n}</source>
      <translation>“{token}”：保存了 {n} 份</translation>
    </message>
    <message>
      <source>“{token}”: probability {p}, {fate}</source>
      <translation>“{token}”：概率 {p}，{fate}</translation>
    </message>
    <message>
      <source>“{token}”: weight {weight}, as the mean of this layer's heads. Click for its key and value.</source>
      <translation>“{token}”：权重 {weight}，是这一层各头的平均。点击查看它的键和值。</translation>
    </message>
    <message>
      <source>“{token}”: weight × V</source>
      <translation>“{token}”：权重 × V</translation>
    </message>
    <message>
      <source>← Back</source>
      <translation>← 上一步</translation>
    </message>
    <message>
      <source>↑ Previous operation</source>
      <translation>↑ 上一个运算</translation>
    </message>
    <message>
      <source>↓ Next operation</source>
      <translation>↓ 下一个运算</translation>
    </message>
    <message>
      <source>↵ a new line</source>
      <translation>↵ 换行</translation>
    </message>
    <message>
      <source>␣ a space</source>
      <translation>␣ 表示空格</translation>
    </message>
    <message>
      <source>✕ Back</source>
      <translation>✕ 返回</translation>
    </message>
  </context>
</TS>
